/* Working through a backlog, several tasks at once. A free seat takes the next ready task. */
#pragma once

#include "flow/backlog.h"
#include "flow/tally.h"

enum {
	SCHEDULER_MAX_WIDTH = 256
};

struct shift {
	struct runner *runner; /* open, and with no slot */
	struct backlog *backlog;
	const struct job_options *options;
	int width; /* the most agents at once */
	struct tally *tally;
	struct pace *pace; /* of a loop, or NULL */
};

bool scheduler_vet_width(int width, struct err *e);

/* Returns when no job is left running and none can start, or for a loop, when that halts. How they
 * ended is in the tally. */
bool scheduler_run(const struct shift *shift, struct err *e);
