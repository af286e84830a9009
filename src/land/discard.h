/* The one way to clean up a worktree or a branch: it loses no work, and `undo` reverses it. */
#pragma once

#include "git/refs.h"
#include "git/worktree.h"
#include "store/workspace.h"

#define SAVED_REFS OWN_REFS "/saved"

/* Each may be NULL. */
struct leftovers {
	const struct worktree *worktree; /* one under worktrees/ */
	const struct branch *branch;
	const struct branch *trunk; /* a branch that is part of its history needs no saving */
};

/*
 * First saves whatever would be lost under a new ref, which it reports and adds to `saved`. It
 * refuses what it cannot save. A dry run only reports. The caller holds no transaction.
 */
bool discard(struct workspace *ws, const struct repo *repo, const struct leftovers *leftovers,
	     strv *saved, struct err *e);
/* For branches, and refs of dacli's own, whose work is known to be on trunk: one git for all. */
bool discard_landed(struct workspace *ws, const struct repo *repo, const ref_list *refs,
		    struct err *e);
/* The saving alone, for `undo`, which keeps `*state` in an entry of its own. */
bool worktree_save_work(const struct workspace *ws, const struct repo *repo,
			const struct worktree *w, const char **state, strv *saved, struct err *e);
