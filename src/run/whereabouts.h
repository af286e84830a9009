/* Where a run on an executor is, for whoever looks: placement.txt in its record. */
#pragma once

#include "base/datum.h"
#include "base/footprint.h"
#include "store/workspace.h"

struct whereabouts {
	const char *executor; /* NULL for a run on this machine, and then so is the rest */
	const char *node;     /* NULL until a worker has answered */
	bool started;
	int64_t queued_ms;     /* from its admission to the agent's start, or to now */
	struct footprint used; /* as the node last said */
	const char *cache;     /* the repository on the node, once it has started */
};

/* Only for show, so a failure is passed over. */
void whereabouts_write(const struct workspace *ws, const char *run, const struct whereabouts *w);
struct whereabouts whereabouts_read(const struct workspace *ws, const char *run);
/* Says where a writer's files are if they did not come back. NULL if it never started. */
const char *whereabouts_of_files(struct arena *a, const struct whereabouts *w, const char *run);
