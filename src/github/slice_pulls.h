/* Recording on each slice what GitHub says of the pull request of its branch. */
#pragma once

#include "github/gh.h"
#include "plan/slice.h"

/* `slices` gets the parent's current ones, as they then are. */
bool slices_reconcile(struct gh *gh, const struct actor *actor, const struct task *parent,
		      task_list *slices, struct err *e);
