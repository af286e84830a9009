/* Weighing a task against its brief, which every run pays for before it does any work. */
#pragma once

#include "brief/weight.h"

/* *advice is NULL when `points` is a good size for a task that adds `own_bytes` to its brief. */
bool task_size_advice(struct brief_scale *scale, const char *project, size_t own_bytes,
		      double points, const char **advice, struct err *e);
