/* Settling what a job's task is held to, before any agent starts. */
#pragma once

#include "flow/job.h"

/* Edits the loaded task to hold what the options add to it, and fills in job->standard. */
bool terms_settle(struct job *job, struct txn *txn, const struct branch *trunk,
		  const struct branch *branch, struct err *e);
/* Refuses a hand edit that was meant to limit the task, and does not. */
bool terms_are_well_spelt(const struct task *t, const struct project *project, struct err *e);
/* The checks that a task and its project have stored. */
strv stored_checks(const struct task *t, const struct project *project);
/* Fills in all but the checks and the claims. A timeout of 0 is the configured one. */
void terms_complete(const struct runner *runner, const struct task *t,
		    const struct project *project, int timeout_s, struct standard *standard);
