/* Cleaning a tree in which untrusted code has run. Both remove every .git in it, at any depth. */
#pragma once

#include <sys/types.h>
#include <time.h>

#include "base/err.h"
#include "base/str.h"

/* What was created or changed in a tree, ignored or not. Set the first two members. */
struct touched {
	struct arena *arena;
	struct timespec since;
	VEC(struct touched_file {
		const char *path;
		mode_t mode;
	}) files; /* and folders */
	off_t bytes;
	bool too_much; /* to list, as after a build */
};

/*
 * Makes the tree safe for git to read: no repository whose settings git would obey, no FIFO to
 * hang on, no permission that hides a file.
 */
bool scrub_for_git(const char *tree, struct touched *touched, struct err *e);
/*
 * Removes everything that was created or changed at or after `since`. It goes by ctime, which
 * cannot be set, so a change is found even where git would see none.
 */
bool scrub_touched_since(const char *tree, struct timespec since, bool *folders_touched,
			 struct err *e);
