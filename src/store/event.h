/* The append-only log under events/. Only an event's `applied` ever changes. */
#pragma once

#include "store/txn.h"

struct event {
	const char *id;
	const char *kind;
	const char *created;
	const char *author;
	const char *about;   /* or NULL */
	const char *origin;  /* "agent" unless given */
	const char *against; /* or NULL */
	const char *body;
	/* For event_append: more keys and values in turn. Format 0 leaves them out of the checksum.
	 */
	const char *const *details;
	bool pending;
	const char *path; /* relative to .dacli */
	struct doc doc;
};

typedef VEC(struct event) event_list;

/* Stages a new event from its kind, author and optional fields, and fills in the rest. */
void event_append(struct txn *txn, struct event *event);
void event_mark_applied(struct txn *txn, struct event *event);
const char *event_checksum(struct arena *a, const struct event *event);

struct event_filter {
	const char *since;  /* a time stamp; days that ended before it are not read */
	const char *author; /* dismissals by others are not seen */
};

/* Oldest first. One that is broken or fails its checksum is reported and left out. */
bool event_load_all(const struct workspace *ws, const struct event_filter *filter,
		    event_list *events, struct err *e);
size_t events_pending(const event_list *events);
