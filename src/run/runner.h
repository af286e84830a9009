/* What everything that runs confined work needs at hand. */
#pragma once

#include "plan/task_work.h"
#include "run/broker.h"
#include "run/slot.h"
#include "store/lease.h"
#include "store/project.h"
#include "store/task.h"

struct runner {
	struct workspace *ws;
	const struct actor *caller;
	broker_handler *serve;
	const struct lease *parent; /* of the run that the caller is in, or NULL */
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
