/* Work done and tokens spent over time, in few enough equal steps to be drawn. */
#pragma once

#include <stdint.h>

#include "store/workspace.h"

struct steps {
	int64_t start_ms, width_ms;
	size_t count; /* 0 if nothing has happened */
};

struct remainder {
	double points;
	int tasks;
};

/* Counts the tasks that exist now, whenever they were added. */
struct burndown {
	struct steps steps;
	struct remainder *left; /* at the start of each step, and then now */
	int unsized;
};

/* Of `project`, or of all. It ends at the last completion. */
bool burndown_trace(const struct workspace *ws, const char *project, struct burndown *burndown,
		    struct err *e);

struct outlay {
	const char *runtime;
	long long *tokens; /* of output, by the runs that started in each step */
};

struct spend {
	struct steps steps;
	VEC(struct outlay) outlays;	    /* in the order in which they were first used */
	long long tokens, estimated_tokens; /* the second are part of the first */
	double cost_usd;		    /* as far as the vendors reported it */
	int runs, unmeasured_runs;
};

/* Of the runs that have ended. */
bool spend_trace(const struct workspace *ws, struct spend *spend, struct err *e);
