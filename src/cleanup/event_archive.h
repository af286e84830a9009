/* Dismissing events that a closed task has made pointless, and archiving settled ones. */
#pragma once

#include "base/datum.h"
#include "store/agent.h"
#include "store/event.h"

#define EVENT_PLANS "events"

/* complete-journal and complete-mailbox. */
extern const char *const archive_class_names[];

enum event_fate {
	FATE_KEEP,
	FATE_DISMISS,
	FATE_ARCHIVE,
};

struct judged_event {
	const struct event *event;
	enum event_fate fate;
	const char *reason;
};

struct event_review {
	struct workspace *ws;
	const char *project;
	strv classes; /* those to archive */
	bool only_pending;

	VEC(struct judged_event) events;
	int counts[FATE_ARCHIVE + 1];
};

/* Fills in `events` and `counts`. It writes nothing. */
bool event_review_take(struct event_review *review, struct err *e);
const char *event_review_plan_id(const struct event_review *review);
void event_review_describe(const struct event_review *review, struct datum *described);
/* Takes the review itself, inside the one transaction that carries it out. */
bool event_review_apply(struct event_review *review, const struct actor *actor,
			const char *approved, struct err *e);
