/* Bringing the criteria of a task's issue into the task. */
#pragma once

#include "github/gh.h"
#include "store/agent.h"
#include "store/task.h"

struct migration {
	struct task *task;
	const char *section;  /* of the issue; NULL for the usual names */
	const char *approved; /* the id of the plan to apply; NULL only in a dry run */
};

/* Only adds, and taints the task if it does. `plan`, an empty object, gets the plan and its id. */
bool acceptance_migrate(struct gh *gh, const struct actor *actor, const struct migration *m,
			struct datum *plan, struct err *e);
