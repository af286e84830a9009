/* `task check`: the owner ticks criteria; an agent attests those of its own task. */
#pragma once

#include "store/agent.h"
#include "store/task.h"

struct tick_request {
	int number;	    /* from 1; 0 for all */
	const char *verify; /* a command that must pass first, or NULL */
};

/* `*proposal` is the id of the pending event, or NULL if the task was changed at once. */
bool task_check(struct workspace *ws, const struct actor *actor, struct task *t,
		const struct tick_request *request, const char **proposal, struct err *e);
