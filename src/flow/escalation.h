/* The question for a person that a supervised task leaves when it stalls. */
#pragma once

#include "flow/job.h"

/* Starts the reason of a supervised job that has run out of turns or tokens. */
#define STALLED "stalled after"

/* Does nothing unless the job has stalled. */
bool escalation_file(const struct job *job, struct err *e);
/* For a task that is being taken up again, which is the answer. */
bool escalation_withdraw(const struct job *job, struct txn *txn, struct err *e);
