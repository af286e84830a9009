/* Git's own settings. */
#pragma once

#include "git/repo.h"

/* *value is NULL if it is not set. */
bool git_setting(const struct repo *repo, const char *key, const char **value, struct err *e);

struct git_setting {
	const char *file; /* relative to the repository's root, unless it is absolute */
	const char *key, *value;
};

typedef VEC(struct git_setting) git_setting_list;

/* Those that a file gives a value, in the order that git reads them. */
bool git_settings(const struct repo *repo, git_setting_list *settings, struct err *e);
/* Where git looks for a file of the user's: at the setting `key`, or else at git/<name>. */
bool git_user_file(const struct repo *repo, const char *key, const char *name, const char **path,
		   struct err *e);
/* A value for a config file, or a path for --stdin-paths. */
const char *git_quoted(struct arena *a, const char *text);
