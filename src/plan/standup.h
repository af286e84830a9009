/* What each agent owns, and how much it has reported. */
#pragma once

#include "store/task_query.h"

struct standup_entry {
	const char *agent;
	VEC(const struct task_summary *) owned[TASK_STATUS_COUNT]; /* but for the open ones */
	int events;
};

typedef VEC(struct standup_entry *) standup;

/* By agent. One with neither a task nor an event is left out. */
bool standup_gather(const struct workspace *ws, standup *entries, struct err *e);
