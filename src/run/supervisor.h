/* The life of an admitted run's processes: sandbox, broker, login, transcript and limits. */
#pragma once

#include "run/run.h"

/* Makes the slot's gate, and the plan that launches the agent in the slot. */
bool supervisor_plan(const struct run_request *request, const char *run, struct str prompt,
		     struct launch_plan *plan, struct err *e);
/* Fills in result->exit, ->stream and ->reason. When it returns, no process of the run is left. */
bool supervisor_run(const struct run_request *request, const struct launch_plan *plan,
		    struct str prompt, struct run_result *result, struct err *e);
