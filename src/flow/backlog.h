/* Handing out the ready tasks, in the order of plan/ready.h. */
#pragma once

#include "base/map.h"
#include "run/runner.h"

struct backlog {
	const struct runner *runner;
	const char *project; /* NULL for all */
	bool lands;
	/*
	 * The files, by full name, of the tasks that were there at the start and have not been
	 * handed out. Agents can file more, which must not feed the loop.
	 */
	struct map members;
	size_t not_ready; /* once none is ready, how many are left waiting on others */
};

bool backlog_open(struct backlog *backlog, struct err *e);
/*
 * Looks afresh, since a landing can make others ready. *next is NULL when none is. The caller
 * closes *lock, the task's, once done with it.
 */
bool backlog_next(struct backlog *backlog, const struct task_file **next, int *lock, struct err *e);
