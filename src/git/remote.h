/* Learning from the remote. Sending to it is in git/push.h. */
#pragma once

#include "git/branch.h"
#include "git/objects.h"

/* Whether pushes go to a URL that ends in `name`, such as owner/repo. */
bool remote_require_named(const struct repo *repo, const char *name, struct err *e);
/* Where a whole ref is there; `*commit` is NULL if it has none. Writes nothing. */
bool remote_read(const struct repo *repo, const char *ref, const char **commit, struct err *e);
/* Updates the remote-tracking branch, and no other ref. */
bool remote_fetch_branch(const struct repo *repo, const char *name, const char **commit,
			 struct err *e);
/* Moves no ref, and does nothing if the commit is here. */
bool remote_fetch_commit(const struct repo *repo, const char *commit, struct err *e);
/*
 * Brings `branch` up to `commit`, which is fetched if need be, and updates it. One that already
 * holds the commit stays. ERR_REFUSED if the two have diverged, or uncommitted work is in the way.
 */
bool remote_fast_forward(const struct repo *repo, struct branch *branch, const char *commit,
			 struct err *e);
/*
 * Rebases `branch` onto its namesake there, and updates it. ERR_REFUSED for a
 * conflict, or if that does not build on a commit that the branch has named and still holds.
 */
bool remote_rebase(const struct repo *repo, struct branch *branch, struct err *e);
