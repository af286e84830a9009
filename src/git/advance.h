/* Moving a branch that the operator may have checked out, without harming their work. */
#pragma once

#include "git/branch.h"

enum advance_result {
	ADVANCE_DONE,
	ADVANCE_STALE,	    /* the branch is no longer where it was seen */
	ADVANCE_OBSTRUCTED, /* the operator's work is in the way */
};

struct advance {
	enum advance_result result;
	const char *obstacle; /* what is in the way, and how to clear it */
};

/*
 * Moves the branch to `commit` by compare-and-swap, creating it if it did not exist. Where it is
 * checked out, the files and the index follow, and uncommitted changes stay as they are. Unless
 * the result is ADVANCE_DONE, nothing has changed.
 */
bool branch_advance(const struct repo *repo, const struct branch *branch, const char *commit,
		    const char *reason, struct advance *outcome, struct err *e);

/* Unlike `git branch -m`, makes the new name before it drops the old, and can be run again. */
bool branch_rename(const struct repo *repo, const char *from, const char *to, struct err *e);

/* Tidies up after a dacli that died while it changed a ref of the repository around `dir`. */
bool advance_recover(struct arena *a, const char *dir, struct err *e);
