/* What the answers about tasks and about runs share. */
#pragma once

#include "base/datum.h"
#include "plan/trend.h"
#include "store/task_finder.h"

/* Its row in `runs list`, with its times as numbers. With a `finder`, its task's ref and title. */
void describe_run(const struct workspace *ws, const char *run, struct task_finder *finder,
		  struct datum *row);
void describe_steps(const struct steps *steps, struct datum *result);
