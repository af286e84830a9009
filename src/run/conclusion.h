/* What follows a run's last process: its work is saved, and its outcome judged and recorded. */
#pragma once

#include "run/run.h"

/* `started` is the stamp of its start, from which the agent's events and notes count. */
bool run_conclude(const struct run_request *request, const struct lease *lease, const char *started,
		  struct run_result *result, struct err *e);
