/* Moving a run into a supervisor process of its own, which outlives whoever launched it. */
#pragma once

#include "run/runner.h"

/* What the new process does. It ends when this returns. */
typedef bool detached_work(void *context, struct err *e);

/*
 * Returns once the work has started a run, or with the work's error if it started none. Until
 * then its messages are shown here; afterwards they go to supervisor.log in the run's record.
 * The runner must hold no slot, and the caller no lock.
 */
bool detach(struct runner *runner, detached_work *work, void *context, const char **run,
	    struct err *e);
