/* `push`: sending branches to the remote, at a person's word. */
#pragma once

#include "base/datum.h"
#include "git/repo.h"
#include "store/agent.h"
#include "store/task.h"

/* Adds "pushed" to `result`. A dry run only says what it would push. */
bool push_and_describe(const struct workspace *ws, const struct repo *repo, const strv *names,
		       struct datum *result, struct err *e);
/* If the remote's branch has moved on, rebases the task's onto it first. */
bool push_task(struct workspace *ws, const struct actor *actor, const struct task *t,
	       struct datum *result, struct err *e);
