/* Which tasks can be started, and in what order. */
#pragma once

#include "plan/schedule.h"
#include "store/lease.h"
#include "store/lock.h"

struct agenda {
	struct schedule schedule;
	/* Each by priority, then slack, then seq. Neither holds a task that is never to be done. */
	scheduled_list unhindered; /* nothing that they depend on is in the way */
	scheduled_list waiting;
	lease_list live;
	strv running; /* the ids of their tasks */
	held_locks locks;
	size_t taken;
};

/* Ranks the tasks of `project`, or of all. `statuses` has the TASK_IN bits of open or active. */
bool agenda_build(const struct workspace *ws, const char *project, unsigned statuses,
		  struct agenda *agenda, struct err *e);
/* Warns of what spoils the order: unresolvable dependencies and a cycle. */
void agenda_report_faults(struct agenda *agenda);
/* The next unhindered task that no run or engine is working on, or NULL. */
const struct scheduled_task *agenda_take(struct agenda *agenda);
