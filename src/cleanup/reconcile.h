/* Where a project's tasks, runs, events and git disagree, and what to do about each. */
#pragma once

#include "cleanup/event_archive.h"
#include "cleanup/inventory.h"

enum severity {
	SEVERITY_MAJOR,
	SEVERITY_MINOR,
	SEVERITY_INFO,
};

struct mismatch {
	const char *name;
	enum severity severity;
	const char *subject, *detail;
	const char *next; /* a command; NULL if the plan puts it right */
};

struct reconciliation {
	struct inventory inventory; /* the caller gives its ws, project and cwd */
	struct event_review events;
	VEC(struct mismatch) mismatches;
	task_list in_review;
	strv unreadable;
};

/* A source that cannot be read at all is an error; single files are listed in `unreadable`. */
bool mismatches_find(struct reconciliation *r, struct err *e);

/* Its last part. */
bool mismatches_add_pulls(struct reconciliation *r, struct err *e);

/* `approved` may be NULL. `described` is filled in even if some files could not be read. */
bool reconcile(struct reconciliation *r, const struct actor *actor, const char *approved,
	       struct datum *described, struct err *e);
