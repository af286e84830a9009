/* The files that a run writes into its record. */
#pragma once

#include "run/run.h"

bool run_record_start(const struct run_request *request, const char *run, struct str prompt,
		      const struct launch_plan *plan, struct err *e);
bool run_record_finish(const struct run_request *request, const struct run_result *result,
		       struct err *e);
