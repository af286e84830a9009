/* Handing out tasks: those that were named, or else the ready ones, as plan/ready.h orders them. */
#pragma once

#include "base/map.h"
#include "run/runner.h"

/* An active task may be one to resume. */
#define BACKLOG_STATUSES (TASK_IN(TASK_OPEN) | TASK_IN(TASK_ACTIVE))

struct backlog {
	const struct runner *runner;
	const char *project; /* NULL for all */
	bool lands;
	strv refs;	  /* the tasks that were named, if any */
	bool is_standing; /* a loop's: it has every task that is not set aside, whenever that was
			     filed */

	/* Those of them that have not been handed out. */
	VEC(const struct task_file *) named;
	/*
	 * The files, by full name, of the tasks that were there at the start and have not been
	 * handed out. Agents can file more, which must not keep `work` going.
	 */
	struct map members;
	struct agenda *fixed; /* in a dry run, where nothing lands to change it; else NULL */
	struct map set_aside; /* by full name */
	struct arena aside_arena;
	size_t not_ready; /* once none is ready, how many are left waiting on others */
};

struct backlog_look {
	struct arena *arena; /* for the task */
	/* Whether a task can run beside the work under way. NULL when there is none. */
	bool (*fits)(void *context, const struct task *t, const lease_list *live);
	void *context;
};

/* The caller fills in the first five members. */
bool backlog_open(struct backlog *backlog, struct err *e);
/*
 * Looks afresh, since a landing can make others ready. t->file.name is NULL when none is. The
 * caller closes *lock, the task's, which stays -1 for a named task: its job says why not, if not.
 */
bool backlog_next(struct backlog *backlog, const struct backlog_look *look, struct task *t,
		  int *lock, struct err *e);
/* Says how many the last look left waiting on others, if any. */
void backlog_mention_waiting(const struct backlog *backlog);
/* Whether the caller may work on it without having named it. */
bool backlog_wants(const struct actor *caller, const struct task *t);
/* Keeps a task out of a standing backlog until backlog_forgive, which frees what this holds. */
void backlog_set_aside(struct backlog *backlog, const struct task_file *file);
void backlog_forgive(struct backlog *backlog);
