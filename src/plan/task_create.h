/* Filing a task. */
#pragma once

#include "store/agent.h"
#include "store/task.h"

/* All but the title are optional. */
struct task_draft {
	const char *title;
	const char *priority;
	const char *estimate; /* o,m,p */
	const char *so_that, *context;
	const char *parent;
	const char *verify;
	strv criteria, depends_on, claims;
	bool allow_near_duplicate;
};

/* A task with a check and no criteria gets the check as its criterion. */
bool task_create(struct workspace *ws, const struct actor *actor, const char *project,
		 const struct task_draft *draft, struct task *t, struct err *e);
/* The criterion that stands for a check. */
const char *criterion_for_check(struct arena *a, const char *command);
/* Warns of what will make the task hard to finish. */
void task_warn_of_wording(const struct workspace *ws, const struct task *t);
