/* What follows from a three-point estimate. */
#pragma once

#include "store/task_query.h"

struct range {
	double low, high;
};

struct forecast {
	struct estimate points;
	double expected, deviation;
	struct range likely; /* within one deviation */
	const char *stage;   /* of the project */
	struct range cone;   /* the uncertainty that is left at that stage */
};

/* Te, or 0 when the task has no estimate or one that is too large to be meant. */
double task_points(const struct task_summary *t);
/* Fails for a task that has no points. */
bool task_forecast(const struct workspace *ws, const struct task *t, struct forecast *forecast,
		   struct err *e);
