/* The life of an admitted run's processes: sandbox, broker, login, transcript and limits. */
#pragma once

#include "run/order.h"
#include "run/run.h"

/*
 * Fills in how it ended, and its stream. When it returns, no process of the run is left. `plan` is
 * NULL for a run on an executor, whose worker makes its own.
 */
bool supervisor_run(const struct run_request *request, const struct lease *lease,
		    const struct order *order, const struct launch_plan *plan,
		    struct run_result *result, struct err *e);

/* For the parts that supervisor_run starts. */
struct supervisor;

/* Calls `on_readable` whenever `fd` is, until the run ends. A negative `fd` is passed over. */
void supervisor_watch(struct supervisor *s, int fd, void (*on_readable)(void *context),
		      void *context);
/* Ends the run. `reason` completes "the agent ...", and must outlive it. The first call wins. */
void supervisor_stop(struct supervisor *s, enum stop_cause cause, const char *reason);
