/* The story of past runs, from their records. */
#pragma once

#include "base/datum.h"
#include "store/task.h"

/* Adds briefs, the agents' events and outcomes to the array `steps`, in order of time. */
bool replay_run(const struct workspace *ws, const char *run, bool full, struct datum *steps,
		struct err *e);
bool replay_task(const struct workspace *ws, const struct task *t, bool full, struct datum *steps,
		 struct err *e);
