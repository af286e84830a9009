/* Weighing a task against its brief, which every run pays for before it does any work. */
#pragma once

#include "brief/weight.h"

/* *advice is NULL when `points` of work is a good size for this task. It is in the task's arena. */
bool task_size_advice(struct brief_scale *scale, const struct task *t, double points,
		      const char **advice, struct err *e);
