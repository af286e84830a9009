/* Finding events, through the index. A broken one, or a bad checksum, is reported instead. */
#pragma once

#include "base/map.h"
#include "store/event.h"
#include "store/task.h"

/* On the record of a seat's vote: the id of its panel. */
#define PANEL_KEY "panel"

/* Each field that is set narrows the search. */
struct event_filter {
	const struct task *task; /* about it, under any of its names */
	const char *about;
	const char *kind, *author;
	const char *id_prefix;
	const char *since; /* a time stamp */
	bool pending;
	bool by_panel; /* it has PANEL_KEY */
	int newest;    /* only the last so many */
};

/* Both put the oldest first. */
void events_sort(event_list *events);
bool events_find(const struct workspace *ws, const struct event_filter *filter, event_list *events,
		 struct err *e);
/* The same without reading a file: each has only its path, id, kind, `about` and `pending`. */
bool events_outline(const struct workspace *ws, const struct event_filter *filter,
		    event_list *events, struct err *e);
/* Reads the rest of one. False, with a warning, if it is broken. */
bool event_fill_in(const struct workspace *ws, struct event *event);
bool events_count(const struct workspace *ws, const struct event_filter *filter, int *count,
		  struct err *e);

/* The files that no query sees, relative to .dacli. */
bool events_broken(const struct workspace *ws, strv *paths, struct err *e);

enum event_grouping {
	EVENTS_BY_AUTHOR,
	EVENTS_BY_SUBJECT,
	EVENTS_BY_KIND,
};

/* Maps each author, subject or kind to an int. */
bool events_tally(const struct workspace *ws, const struct event_filter *filter,
		  enum event_grouping grouping, struct map *counts, struct err *e);
