/* How much is done and how much is left. Aggregates would count twice, and are left out. */
#pragma once

#include "store/workspace.h"

struct progress_day {
	const char *date; /* in UTC */
	int completed;
	double points;
};

struct progress {
	double remaining, done; /* points */
	int unsized;
	int undated;		       /* done tasks whose log has no completion */
	VEC(struct progress_day) days; /* those with a completion, oldest first */
	double daily_mean;	       /* of completions, over those days */
};

/* Of `project`, or of all. */
bool progress_measure(const struct workspace *ws, const char *project, struct progress *progress,
		      struct err *e);
