/* Throwaway copies of the last commit of someone else's repository. */
#pragma once

#include "git/objects.h"

/* Checks its files out in `dir`, exactly as they are stored. *commit is NULL if it has none. */
bool clone_files(struct arena *a, const char *url, const char *dir, const char **commit,
		 struct err *e);

/* One with no checkout. `credential_helper` is tried after the user's own. */
struct bare_clone {
	struct repo repo;
	const char *credential_helper;
};

bool clone_bare(struct arena *a, const char *url, const char *dir, struct bare_clone *clone,
		struct err *e);
/* A commit on top of HEAD that gives `file` this text. `draft` has the message and author. */
bool clone_commit_file(const struct bare_clone *clone, const char *file, const char *text,
		       struct commit_draft *draft, const char **commit, struct err *e);
/* To the branch that was cloned, and never by force. */
bool clone_push(const struct bare_clone *clone, const char *commit, struct err *e);
