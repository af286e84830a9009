/* `agents`: what each run is doing and using, and ending those that use too much. */
#pragma once

#include "base/datum.h"
#include "store/agent.h"
#include "store/project.h"

struct agents_query {
	struct project *project; /* or NULL */
	bool history;		 /* runs that have ended too */
	bool tail;
	const char *cursor; /* only runs after this one; or NULL */
	int limit;
	int64_t max_rss_bytes; /* with max_runtime_s: 0 for no limit */
	int max_runtime_s;
	bool reap;
	bool skips_gpu;
};

/* Fills in the object `page`, oldest run first. Reaping covers every page. */
bool agents_survey(struct workspace *ws, const struct actor *actor,
		   const struct agents_query *query, struct datum *page, struct err *e);
