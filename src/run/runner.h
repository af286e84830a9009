/* What everything that runs confined work needs at hand, and where a task's work belongs in git. */
#pragma once

#include "run/broker.h"
#include "run/slot.h"
#include "store/project.h"
#include "store/task.h"

struct runner {
	struct workspace *ws;
	const struct actor *caller;
	broker_handler *serve;
	struct repo repo;
	bool unconfined;
	struct slot slot; /* held from runner_take_slot on */
};

/* Opens the repository, and finds out how to confine. Writes nothing. */
bool runner_open(struct runner *runner, bool cooperative, struct err *e);
/* From here on Ctrl-C is deferred, so that work can be kept. */
bool runner_take_slot(struct runner *runner, struct err *e);
void runner_close(struct runner *runner);
#define auto_runner CLEANUP(runner_close)

bool runner_find_trunk(const struct runner *runner, const struct project *project,
		       struct branch *trunk, struct err *e);
/* dacli/NNN-slug, or dacli/<project>/NNN-slug when an older task elsewhere has the same name. */
bool task_branch_name(const struct workspace *ws, const struct task *t, const char **name,
		      struct err *e);

/* One writer at a time works on a task. ERR_REFUSED if another does. */
bool task_lock(const struct workspace *ws, const struct task *t, int *lock, struct err *e);
bool task_is_locked(const struct workspace *ws, const struct task *t);
