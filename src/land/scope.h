/* The paths that a task's branch may change, when no launch is at hand to say. */
#pragma once

#include "git/branch.h"
#include "store/task.h"

/* In the record of a run whose worktree was reclaimed, as a .txt file. */
#define TRANSFER_RECORD "worktree-transfer"

/* The claims of the task, of a reclaim and of each run with work on the branch. None means any. */
bool scope_of_branch(const struct workspace *ws, const struct repo *repo, const struct task *t,
		     const struct branch *trunk, const struct branch *branch, strv *claims,
		     struct err *e);
