/* Where a set of measurements lies. */
#pragma once

#include <stdbool.h>

#include "base/vec.h"

enum {
	CALIBRATED_FROM = 10 /* the spread of fewer samples is noise */
};

struct spread {
	size_t samples;
	double median, p10, p90; /* 0 with no samples */
	bool calibrated;
};

/* Sorts `values`. */
struct spread spread_of(number_list *values);
struct spread spread_times(struct spread spread, double factor);
