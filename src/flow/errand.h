/* What a loop does besides tasks. Each errand has a lane, so that the seats stay busy meanwhile. */
#pragma once

#include "flow/tally.h"
#include "store/governor.h"

#define ESTIMATOR_ROLE "estimator"

struct errand {
	bool sizes;		       /* its lane's task; otherwise it is a cycle's chores */
	bool is_quiet;		       /* no task is under way */
	const char *review_role;       /* or NULL */
	long long yields[YIELD_COUNT]; /* since the last chores */
};

/* `job` has only its runner, options and lane. A failure is a warning, and misses the goal. */
struct job_score errand_run(const struct errand *errand, struct job *job,
			    const struct task_file *file);
/* Moves the project past each stage whose gates pass. */
void errand_advance_stages(struct workspace *ws, const struct actor *caller, const char *slug);
/* An auditor, else a reviewer, else NULL. */
const char *errand_default_reviewer(const struct workspace *ws);
