/* Applying pending events to the tasks that the caller may change. */
#pragma once

#include "store/agent.h"

struct sync_counts {
	size_t applied, left;	   /* events */
	size_t blocked, unblocked; /* tasks, by questions and their answers */
};

bool sync_events(struct workspace *ws, const struct actor *actor, struct sync_counts *counts,
		 struct err *e);
/* The same for one event, unless `id` is NULL. */
bool sync_event(struct workspace *ws, const struct actor *actor, const char *id,
		struct sync_counts *counts, struct err *e);
