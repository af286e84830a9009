/* Closing a task by hand. */
#pragma once

#include "run/runner.h"

/*
 * A caller who may not close it proposes: `*proposal` is that event's id, or else NULL. No landing
 * runs an aggregate's check, so this does, on trunk. The runner need not be open.
 */
bool task_finish(struct runner *runner, struct task *t, bool allow_unverified,
		 const char **proposal, struct err *e);
