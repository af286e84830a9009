/* The critical path method, on activities that are only numbers. Linear, and without recursion. */
#pragma once

#include <stdint.h>

#include "plan/edge.h"

/* Times are whole numbers, so that no rounding gathers along a chain. */
struct timing {
	int64_t duration;
	int64_t early_start, late_finish; /* set by network_solve */
};

struct precedence {
	size_t earlier, later;
	enum edge_type type;
};

typedef VEC(size_t) activity_list;

struct network {
	struct timing *timings;
	size_t count;
	VEC(struct precedence) precedences;
	int64_t duration;
	activity_list cycle; /* each follows the next, and the last the first */
};

/* False if there is a cycle. Then network->cycle holds one, and the times mean nothing. */
bool network_solve(struct arena *a, struct network *network);
int64_t timing_slack(const struct timing *timing);
