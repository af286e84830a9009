/* One turn of a job: the run that it takes, and any that are spent on the way to it. */
#pragma once

#include "flow/job.h"

/* Resumes the last turn's session where it can. Adds every run, and its tokens, to the job's. */
bool turn_take(struct job *job, struct run_request *request, struct run_result *run, struct err *e);
