/* Handing the worktree of a task whose runs have ended to root. */
#pragma once

#include "base/datum.h"
#include "land/worktrees.h"

/* Describes the transfer, and with `apply` keeps it beside the record of the task's last run. */
bool worktree_reclaim(struct workspace *ws, const struct actor *actor, const struct repo *repo,
		      const struct task_worktree *w, const strv *claims, bool apply,
		      struct datum *described, struct err *e);
