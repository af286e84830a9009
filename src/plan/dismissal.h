/* Setting a pending event aside, by appending another that names it. */
#pragma once

#include "store/agent.h"
#include "store/event.h"

struct dismissal {
	struct event target;
	bool repeated; /* it had been dismissed before, and nothing was written */
};

bool event_dismiss(struct workspace *ws, const struct actor *actor, const char *id_prefix,
		   const char *reason, struct dismissal *result, struct err *e);
