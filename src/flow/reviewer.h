/* The agent that must approve a tree before it lands: choosing it, and hearing what it says. */
#pragma once

#include "land/signoff.h"

/* What --review takes besides a runtime or a role. */
#define REVIEWER_AUTO "auto"
#define REVIEWER_NONE "none"

/* Refuses a reviewer that could not be launched, before an author is paid. `name` may be NULL. */
bool reviewer_vet(const struct runner *runner, const char *name,
		  const struct launch_options *author, struct err *e);
review_hook reviewer_judge;
