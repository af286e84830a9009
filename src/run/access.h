/* What a run gets of a path or a variable, and the setting that would give it more. */
#pragma once

#include "run/toolchain_table.h"
#include "sandbox/plan.h"
#include "store/workspace.h"

struct denial {
	const char *subject; /* a path or a variable */
	const char *state;   /* hidden, read-only or dropped */
	const char *remedy;  /* a command; or NULL, and then: */
	const char *why_not;
};

/* False if the plan allows it. `real` exists. */
bool access_denied(const struct workspace *ws, const struct launch_plan *plan, const char *real,
		   bool to_write, struct denial *denial);
/* False unless the operator has the variable and the plan does not. */
bool access_dropped(const struct launch_plan *plan, const char *name, struct denial *denial);
/* Adds `subject`, `state`, and `remedy` or `why_not`. */
void denial_describe(const struct denial *denial, struct datum *described);
/* Landlock has no private /dev/shm to give, only the machine's. */
bool access_lacks_shared_memory(const struct launch_plan *plan, struct denial *denial);
