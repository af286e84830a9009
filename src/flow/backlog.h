/* Handing out tasks: those that were named, or else the ready ones, as plan/ready.h orders them. */
#pragma once

#include "base/map.h"
#include "run/runner.h"

struct backlog {
	const struct runner *runner;
	const char *project; /* NULL for all */
	bool lands;
	strv refs; /* the tasks that were named, if any */

	/* Those of them that have not been handed out. */
	VEC(const struct task_file *) named;
	/*
	 * The files, by full name, of the tasks that were there at the start and have not been
	 * handed out. Agents can file more, which must not feed the loop.
	 */
	struct map members;
	size_t not_ready; /* once none is ready, how many are left waiting on others */
};

struct backlog_look {
	struct arena *arena; /* for the task */
	/* Whether a task can run beside the work under way. NULL when there is none. */
	bool (*fits)(void *context, const struct task *t, const lease_list *live);
	void *context;
};

/* The caller fills in the first four members. */
bool backlog_open(struct backlog *backlog, struct err *e);
/*
 * Looks afresh, since a landing can make others ready. t->file.name is NULL when none is. The
 * caller closes *lock, the task's, which stays -1 for a named task: its job says why not, if not.
 */
bool backlog_next(struct backlog *backlog, const struct backlog_look *look, struct task *t,
		  int *lock, struct err *e);
