/* Weighing a task against its brief, which every run pays for before it does any work. */
#pragma once

#include "base/map.h"
#include "store/task.h"

/* Builds one brief for each project, however many of its tasks are weighed. */
struct size_gauge {
	const struct workspace *ws;
	struct map shared_bytes; /* by project */
};

struct size_gauge size_gauge_for(const struct workspace *ws);
/* *advice is NULL when `points` of work is a good size for this task. */
bool task_size_advice(struct size_gauge *gauge, const struct task *t, double points,
		      const char **advice, struct err *e);
