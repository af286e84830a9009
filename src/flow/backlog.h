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
};

bool backlog_open(struct backlog *backlog, struct err *e);
/* Looks afresh, since a landing can make others ready. *next is NULL when none is. */
bool backlog_next(struct backlog *backlog, const struct task_file **next, struct err *e);
/* How many open tasks it has not handed out. */
size_t backlog_left(const struct backlog *backlog);
