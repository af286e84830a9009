/* The files of a skill, in memory: the only form in which one is ever copied. */
#pragma once

#include "base/err.h"
#include "base/str.h"

enum {
	SKILL_MAX_FILES = 500, /* folders count too */
	SKILL_MAX_BYTES = 16 * 1024 * 1024,
};

struct skill_file {
	const char *path; /* relative */
	struct str content;
	bool executable;
};

typedef VEC(struct skill_file) skill_file_list;

/* All below `dir` but .git, by path. Refuses links, special files, and more than the limits. */
bool skill_files_read(struct arena *a, const char *dir, skill_file_list *files, struct err *e);
/* Into a scratch folder. */
bool skill_files_write(struct arena *a, const skill_file_list *files, const char *dir,
		       struct err *e);
