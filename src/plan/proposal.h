/* What someone who may not change a task says about it. Each is a pending event. */
#pragma once

#include "base/map.h"
#include "store/agent.h"
#include "store/event.h"
#include "store/task.h"

/* Stage the event, and return its id. */
const char *propose_claim(struct txn *txn, const struct actor *actor, const struct task *t);
const char *propose_done(struct txn *txn, const struct actor *actor, const struct task *t);
/* Criteria are named by their text, so that a reordering cannot move the word to another. */
const char *propose_criteria(struct txn *txn, const struct actor *actor, const struct task *t,
			     const strv *criteria);

/* `grounds` is a line for people, or a reviewer's JSON: see flow/endorsement.h. */
struct event propose_acceptance(struct txn *txn, const struct actor *actor, const struct task *t,
				const char *grounds);

/* The id of a reviewer's proposal, which is a digest of all that it says; NULL for other events. */
const char *proposal_endorsement_id(struct arena *a, const struct event *event);
/* What the owner runs to apply it. */
const char *proposal_endorsement_command(const struct task *t, const char *id);
/* Whether it says that the whole task is done. A reviewer's says so of one commit only. */
bool proposal_asks_to_close(const struct event *event);
/* Whether the event is for the engine or the owner's acceptance to weigh, and not for sync. */
bool proposal_awaits_acceptance(const struct event *event);
/* The status that a propose-status event asks for, or -1. */
int proposal_status(const struct event *event);

/* The pending attestations of the agents that were launched on this task, but for rivals'. */
bool attestations_load(const struct workspace *ws, const struct task *t, event_list *attestations,
		       struct err *e);
/* The same for one attempt in a race; NULL means the one that the task has chosen, if any. */
bool attestations_for(const struct workspace *ws, const struct task *t, const char *attempt,
		      event_list *attestations, struct err *e);

/* For each criterion, the first agent to attest it. */
struct attesters {
	struct map by_line;
	const char *of_all; /* or NULL */
};

struct attesters attesters_among(struct arena *a, const event_list *attestations);
/* The agent that attests the criterion, or NULL. Proposing "done" attests every criterion. */
const char *attester_of(const struct attesters *attesters, const char *criterion);
