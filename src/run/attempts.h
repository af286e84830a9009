/* Getting one run's work done past a failing provider or node: back off, try again, fall back. */
#pragma once

#include "run/run.h"

struct run_cost {
	strv runs;
	long long output_tokens;
	bool estimated; /* some of those are */
	double usd;	/* where the vendor reported it */
};

void run_cost_add(struct arena *a, struct run_cost *total, const struct run_cost *more);

/* What progress calls a turn of the engine. */
const char *turn_phase(struct arena *a, int turn, int max_turns);

struct attempts {
	struct run_result last; /* its `kept` is the newest work that any attempt left */
	struct run_cost cost;
};

/*
 * run_execute, repeated while that can help. `launch` is the request's own: a fallback replaces it,
 * and the worker too if the role changes. Each lost node that is tried again advances the request's
 * turn. Fails only if not even one run could be held.
 */
bool attempts_run(struct run_request *request, struct launch *launch, struct attempts *attempts,
		  struct err *e);
