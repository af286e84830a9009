/* Events as the results of commands. */
#pragma once

#include "commands/command.h"
#include "plan/mailbox.h"

/* `task` is NULL for an event that is about none. Returns `row`. */
struct datum *describe_event(const struct event *event, const struct task_file *task,
			     struct datum *row);
