/* What the owner does about a run whose work was saved, but kept off its task's branch. */
#pragma once

#include "base/datum.h"
#include "store/agent.h"
#include "store/task.h"

/* Each fills in the object `described`. */
bool handoff_show(const struct workspace *ws, const char *run, struct datum *described,
		  struct err *e);
/* Records that the owner has taken exactly the saved work. It commits nothing. */
bool handoff_consume(struct workspace *ws, const struct actor *actor, const char *run,
		     struct datum *described, struct err *e);

struct claim_expansion {
	struct task *task;
	const char *run; /* one that has ended, and showed the claim to be too narrow */
	strv added;
	const char *reason;
};

/* Widens the task's claims for its next run, and keeps the decision beside the old run. */
bool claim_expand(struct workspace *ws, const struct actor *actor, const struct claim_expansion *x,
		  struct datum *described, struct err *e);
