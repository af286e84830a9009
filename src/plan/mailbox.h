/* Finding events, and the tasks that they are about. */
#pragma once

#include "store/event_query.h"
#include "store/task_finder.h"

/* The one event that passes `filter` and whose id starts with its id_prefix. */
bool event_pick(const struct workspace *ws, const struct event_filter *filter, const char *noun,
		const char *listing, struct event *event, struct err *e);
/* One lookup for each event. Its `file` is NULL if the event is about no task. */
bool events_locate(struct task_finder *finder, const event_list *events,
		   struct task_lookup **subjects, struct err *e);
/* The project of `file`, its task, or else the one that the event names. Either may be NULL. */
const char *event_project(const struct workspace *ws, const struct event *event,
			  const struct task_file *file);
/* Adds each event of `kind` under the id of the event that it is about. */
bool events_map_replies(const struct workspace *ws, const char *kind, struct map *replies,
			struct err *e);

/* Each field that is set narrows the search. */
struct catchup {
	int since_s;
	const char *project;
	const struct task *task;
	const char *except_author;
};

/* Findings, claims and blocks that were not dismissed, oldest first. */
bool events_catch_up(const struct workspace *ws, const struct catchup *wanted, event_list *events,
		     struct err *e);
