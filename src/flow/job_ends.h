/* The two ends of a job, where it writes to its task. The steps between are in machine.h. */
#pragma once

#include "flow/job.h"
#include "flow/stage.h"

/* Passes every gate, then marks the task active. Sets *judge_first if its branch looks finished. */
bool job_take(struct job *job, bool *judge_first, struct err *e);
/* Sets job->forge if the task lands by pull request, and has trunk follow the remote's. */
bool job_open_forge(struct job *job, struct err *e);
/* Makes sure that there is a runtime to launch. */
bool job_resolve_launch(struct job *job, struct err *e);
/* Writes job->ending into the task, and retires its agent. `tip` is where the branch was judged. */
bool job_put_down(struct job *job, const char *tip, struct err *e);
