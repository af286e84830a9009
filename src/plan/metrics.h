/* How runs have gone, over a window of time. */
#pragma once

#include <stdint.h>

#include "plan/spread.h"
#include "store/workspace.h"

/* A sum, and how many things it is taken over. With none, it was not measured. */
struct total {
	long long sum, samples;
};

struct failure_class {
	const char *name;
	int runs;
};

struct metrics {
	long long runs;
	struct total completion;   /* successes, of the runs that have ended */
	struct total retry;	   /* further attempts, over tasks */
	struct total intervention; /* done tasks that needed a person, of those that had a run */
	struct total wall_ms, tokens, estimated_tokens, budget;
	long long partial_samples; /* among those of `tokens` */
	double median_ms;
	VEC(struct failure_class) failures; /* by name */
};

/* Of the runs that started from `since_ms` on. A NULL project means all. */
bool metrics_gather(const struct workspace *ws, const char *project, int64_t since_ms,
		    struct metrics *metrics, struct err *e);
