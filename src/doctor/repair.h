/* Mending what a merge of two clones' workspaces leaves: copies of a task, and shared numbers. */
#pragma once

#include "doctor/checkup.h"
#include "store/agent.h"

/* One transaction. `undecided` gets what it had no evidence to settle. */
bool repair(struct workspace *ws, const struct actor *actor, problem_list *fixed,
	    problem_list *undecided, struct err *e);
