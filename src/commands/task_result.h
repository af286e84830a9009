/* What the commands about tasks share: the argument, and the fields of a task in a result. */
#pragma once

#include "commands/command.h"
#include "store/task_query.h"

#define TASK_NAME "{seq:03}-{slug}"
#define TASK_ARG(args)                                                                             \
	OPT_TASK(args, task, "ref", NULL, "The task", .positional = true, .required = true)

#define CHANGED_OR_PROPOSED(changed)                                                               \
	"{^dry_run}" TASK_NAME "{#proposal}: proposed (event {proposal}){/}{^proposal}" changed    \
	"{/}\n{/}"

/* Both return `row`. */
struct datum *describe_task_summary(const struct task_summary *t, struct datum *row);
struct datum *describe_task(const struct task *t, struct datum *row);
void describe_criteria(const struct task *t, struct datum *rows);
/* Makes the result for CHANGED_OR_PROPOSED, and returns true. `proposal` may be NULL. */
bool describe_task_change(struct ctx *c, const struct task *t, const char *proposal);
