/* A loop's cycles. One is over when `width` tasks have ended, or when there are no more to take. */
#pragma once

#include "flow/pace.h"

/* Stores the window's settings, and forgives a lack of progress if trunk has moved since. */
bool cycle_resume(struct pace *pace, struct err *e);
void cycle_count(struct pace *pace, const struct job_score *score);
/* Records it, and makes its chores due. */
bool cycle_close(struct pace *pace, struct err *e);
