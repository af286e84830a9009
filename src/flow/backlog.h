/* Handing out the ready tasks, the most urgent first. */
#pragma once

#include "run/runner.h"
#include "store/task_query.h"

struct backlog {
	const struct runner *runner;
	const char *project; /* NULL for all */
	bool lands;
	/* The tasks that were there at the start. Agents can file more, which must not feed the
	 * loop. */
	task_list members;
	bool *handed_out;
	size_t not_ready; /* how many the latest look passed over for that reason */
};

bool backlog_open(struct backlog *backlog, struct err *e);
/*
 * Looks afresh, since a landing can make others ready. *next is NULL when none is. The caller
 * closes *lock, the task's, once done with it.
 */
bool backlog_next(struct backlog *backlog, const struct task_file **next, int *lock, struct err *e);
