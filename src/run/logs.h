/* `logs`: a run's transcript as pages, whole or as it grows. */
#pragma once

#include "base/datum.h"
#include "store/workspace.h"

struct logs_query {
	const char *run;
	int tail;    /* start this many lines from the end, */
	int cursor;  /* or at this byte */
	int limit;   /* the bytes in a page; 0 for the most */
	bool to_end; /* go on to the end of what is there, */
	bool follow; /* or to the end of the run */
};

/* Takes a page, which lasts only for the call. False if it wants no more. */
typedef bool page_sink(void *context, const struct datum *page);

/* One page as an object; with `to_end`, one that holds all the rest. */
bool logs_read(const struct workspace *ws, const struct logs_query *query, struct datum *page,
	       struct err *e);
/* The same in bounded memory, and with `follow`. */
bool logs_stream(const struct workspace *ws, const struct logs_query *query, page_sink *sink,
		 void *context, struct err *e);
