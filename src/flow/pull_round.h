/* Looking at all of a project's pull requests at once, to find the tasks that can go on. */
#pragma once

#include "flow/job.h"

/*
 * Makes each task ready again whose pull request was merged or closed, fails or conflicts, or with
 * options->merges is green. `project` is NULL for all. Trouble is only a warning.
 */
void pull_round(const struct runner *runner, const char *project,
		const struct job_options *options);
