/* Who may change a task that someone else owns. */
#pragma once

#include "store/agent.h"
#include "store/task.h"

/* Lets through whoever may change the task, and root. */
bool ownership_require(const struct actor *actor, const struct task *t, struct err *e);
/* Refuses while the task's owner is another agent that has a live run, on any task. */
bool ownership_require_absent(const struct workspace *ws, const struct actor *actor,
			      const struct task *t, struct err *e);
/* Makes root the owner of the loaded task, unless someone is at work on it. */
bool ownership_seize(const struct workspace *ws, const struct actor *actor, struct task *t,
		     const char *reason, struct err *e);
bool task_takeover(struct workspace *ws, const struct actor *actor, struct task *t,
		   const char *reason, bool force, struct err *e);
