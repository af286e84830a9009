/* The files that a run writes into its record. */
#pragma once

#include "run/run.h"
#include "run/station.h"

bool run_record_start(const struct run_request *request, const struct order *order,
		      const struct launch_plan *plan, struct err *e);
/* Adds what is known only of the machine, for a run that started with no `plan`. */
bool run_record_station(const struct run_request *request, const struct order *order,
			const struct station_facts *facts, struct err *e);
/* `gist` is what `wait` says came of it, or NULL. */
bool run_record_finish(const struct run_request *request, const struct run_result *result,
		       const char *gist, struct err *e);
