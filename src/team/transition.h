/*
 * A move of a queue or a project's stage. Each leaves a receipt under its key, so that a caller
 * who cannot tell whether a call took effect may safely repeat it.
 */
#pragma once

#include "base/datum.h"
#include "store/agent.h"

enum transition_outcome {
	TRANSITION_SUCCESS,
	TRANSITION_RETRYABLE,
	TRANSITION_TERMINAL,
};

extern const char *const transition_outcome_names[];

/* Each may be NULL. Without a reason, it is a success. */
struct transition_request {
	const char *key, *retry, *terminal;
};

struct transition_subject {
	const char *noun; /* "queue" or "stage" */
	const char *slug, *id;
	const char *folders; /* what precedes ".transitions" and ".dead-letter" */
	const char *position;
};

struct transition {
	struct transition_subject subject;
	const char *key, *actor, *reason;
	enum transition_outcome outcome;
	bool repeated;	       /* it was recorded before, so nothing is to be done */
	bool moves;	       /* false too if an interrupted attempt has made the move already */
	struct datum *receipt; /* the caller adds where it moved from and to */
	const char *settled;   /* the receipt of that attempt, marked applied; or NULL */
};

/* Looks for an earlier receipt. Fails if one has that key and says something else. */
bool transition_open(const struct workspace *ws, const struct actor *actor,
		     const struct transition_subject *subject,
		     const struct transition_request *request, struct transition *t, struct err *e);
/* Stages the receipt, a dead letter if it is terminal, and an event that ends with `position`. */
void transition_record(struct txn *txn, const struct transition *t, const char *position);
/* Stages the removal of every receipt and dead letter. */
bool transitions_remove(struct txn *txn, const char *folders, struct err *e);
