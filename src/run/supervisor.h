/* The life of an admitted run's processes: sandbox, broker, login, transcript and limits. */
#pragma once

#include "run/run.h"

/* Makes the slot's gate, and the plan that launches the agent in the slot. */
bool supervisor_plan(const struct run_request *request, const char *run, struct str prompt,
		     struct launch_plan *plan, struct err *e);
/* Fills in how it ended, and its stream. When it returns, no process of the run is left. */
bool supervisor_run(const struct run_request *request, const struct lease *lease,
		    const struct launch_plan *plan, struct str prompt, struct run_result *result,
		    struct err *e);

/* For the parts that supervisor_run starts. */
struct supervisor;

/* Calls `on_readable` whenever `fd` is, until the run ends. A negative `fd` is passed over. */
void supervisor_watch(struct supervisor *s, int fd, void (*on_readable)(void *context),
		      void *context);
/* Ends the run. `reason` completes "the agent ...", and must outlive it. The first call wins. */
void supervisor_stop(struct supervisor *s, enum stop_cause cause, const char *reason);
