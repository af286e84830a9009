/* Waiting for runs, ending them and writing to them. An agent reaches only its descendants. */
#pragma once

#include "base/datum.h"
#include "store/agent.h"
#include "store/lease.h"

enum {
	KILL_GRACE_S = 3
};

/*
 * Waits for `refs`, or with none for every run that is not finalised, and adds each one's summary
 * to the array `ended`. Fails if some are still alive after `timeout_s`; 0 is no limit.
 */
bool runs_wait(struct workspace *ws, const struct actor *actor, const strv *refs, int timeout_s,
	       struct datum *ended, struct err *e);

struct kill_order {
	const struct lease *lease;
	const char *reason; /* or NULL */
};

typedef VEC(struct kill_order) kill_order_list;

/* Ends the runs and their descendants, then adds to `ended` as runs_wait does. */
bool runs_kill_each(struct workspace *ws, const struct actor *actor, const kill_order_list *orders,
		    int grace_s, struct datum *ended, struct err *e);
/* The same for one run, or with a NULL `ref` for all. */
bool runs_kill(struct workspace *ws, const struct actor *actor, const char *ref, int grace_s,
	       struct datum *ended, struct err *e);

/*
 * Queues `text`, if given, and waits up to `wait_s` for the agent to be given it. Adds that
 * message, or without `text` each of the run's, to the array `messages`.
 */
bool run_tell(struct workspace *ws, const struct actor *actor, const char *ref, const char *text,
	      int wait_s, struct datum *messages, struct err *e);
