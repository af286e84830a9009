/* Cleaning a tree where untrusted code has run. A scrub removes every .git in it, at any depth. */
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

/* The files and links that a scrub left. Set the first member. */
struct survivors {
	struct arena *arena;
	VEC(struct survivor {
		const char *path;    /* from the top */
		bool may_have_moved; /* renaming a folder moves files without touching them */
		bool belongs;	     /* for the caller to fill in */
	}) files;
};

/*
 * Removes everything that was created or changed at or after `since`. It goes by ctime, which
 * cannot be set, so a change is found even where git would see none.
 */
bool scrub_touched_since(const char *tree, struct timespec since, struct survivors *left,
			 struct err *e);
/* Removes some of the survivors, and the folders that this leaves empty. */
bool scrub_files(const char *tree, const strv *paths, struct err *e);
