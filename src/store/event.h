/* The append-only log under events/. Only an event's `applied` ever changes. */
#pragma once

#include "store/txn.h"

/*
 * Events are never rewritten, so this kind says which of them mean its task by a name that is no
 * longer the task's alone. Its body has their ids, one to a line, after a line for people.
 */
#define RENUMBER_EVENT "renumber"
/* A validated review result: a line with its verdict and commit, then the result as JSON. */
#define REVIEW_EVENT "review"
/* A call for the operator to apply or dismiss, as JSON. It has no task, so sync skips it. */
#define PROPOSAL_EVENT "proposal"
/* The operator has reviewed a tainted object: see store/clearance.h. */
#define CLEARANCE_EVENT "taint-clear"

/* What `undo` appends instead of deleting the event that it is about, and what undoes that. */
#define RETRACTION_EVENT "retraction"
#define REINSTATEMENT_EVENT "reinstatement"

/* Has the layout of events/. Queries read both, so moving an event changes no answer. */
#define EVENTS_ARCHIVE "events-archive"

struct event {
	const char *id;
	const char *kind;
	const char *created;
	const char *author;
	const char *about;   /* or NULL */
	const char *origin;  /* "agent" unless given */
	const char *against; /* or NULL */
	const char *body;
	/* For event_append: more keys and values in turn, which format 0's checksum omits. */
	const char *const *details;
	bool pending;
	const char *path; /* relative to .dacli */
	struct doc doc;
};

typedef VEC(struct event) event_list;

/* Stages a new event from its kind, author and optional fields, and fills in the rest. */
void event_append(struct txn *txn, struct event *event);
void event_mark_applied(struct txn *txn, struct event *event);
/* Where the event at `path`, in either folder, would be in the archive. */
const char *event_archive_path(struct arena *a, const char *path);
/* Whether it is a retraction or a reinstatement. */
bool event_is_correction(const struct event *event);
const char *event_checksum(struct arena *a, const struct event *event);

/* Fills in an event whose `path` is set. Fails on a bad checksum. Dismissals are not seen. */
bool event_parse(const struct doc *d, struct event *event, struct err *e);
/* The first line of its body, or NULL. */
const char *event_gist(const struct event *event);
bool event_load(const struct workspace *ws, const char *path, struct event *event, struct err *e);
