/* Who is to do a task, and which paths it is expected to touch. Nothing here writes. */
#pragma once

#include "flow/job.h"

struct cast {
	struct job_options options;
	const char *reason; /* for its role */
	/* These only keep tasks apart. What fences a change is the task's own claims. */
	strv reach;
};

/* As the options and the task say. Invalid claims are left for the job to refuse. */
struct cast cast_as_given(const struct job_options *options, const struct task *t);
/* The same, with a role, a time limit and a reach made up for where they are silent. */
struct cast cast_by_routing(const struct runner *runner, const struct job_options *options,
			    const struct task *t);
