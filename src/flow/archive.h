/* The records of past runs: thinning them out, and telling their story. */
#pragma once

#include "base/datum.h"
#include "store/task.h"

/* Removes all but the newest `keep`, and adds each that goes to the array `pruned`. No ref goes. */
bool runs_prune(struct workspace *ws, int keep, struct datum *pruned, struct err *e);

/* Adds briefs, the agents' events and outcomes to the array `steps`, in order of time. */
bool replay_run(const struct workspace *ws, const char *run, bool full, struct datum *steps,
		struct err *e);
bool replay_task(const struct workspace *ws, const struct task *t, bool full, struct datum *steps,
		 struct err *e);
