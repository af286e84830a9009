/* One task in a delivery, and the steps that it goes through. delivery.c drives them. */
#pragma once

#include "flow/delivery.h"
#include "git/presence.h"
#include "land/queue.h"

enum parcel_outcome {
	PARCEL_QUEUED,
	PARCEL_TO_CHECK_ON_TRUNK,
	/* The rest are final. */
	PARCEL_PLANNED,
	PARCEL_LANDED,
	PARCEL_ACCEPTED,
	PARCEL_ALREADY_LANDED,
	PARCEL_ALREADY_DONE,
	PARCEL_SKIPPED,
	PARCEL_CONFLICT,
	PARCEL_HELD,
	PARCEL_WAITING,
	PARCEL_IN_REVIEW,
	PARCEL_REFUSED,
	PARCEL_FAILED,
};

struct parcel {
	struct runner *runner;
	const struct delivery *how;
	struct task task;
	int lock;
	struct standard standard;
	struct landing landing;
	struct branch trunk, branch;
	enum presence presence;
	bool vouched;
	VEC(const struct parcel *) needs; /* the earlier ones that it depends on */
	const struct ticket *ticket;	  /* NULL unless it went to the queue */

	struct forge *forge;		       /* NULL unless GitHub has a say */
	const struct pull *pull, *newest_pull; /* the task's, and its branch's; or NULL */
	const char *unobserved;		       /* why GitHub could not be read, or NULL */
	const char *policy_line;	       /* for the log of an acceptance, or NULL */

	enum parcel_outcome outcome;
	enum err_kind error; /* if it fell short */
	const char *reason, *output, *next;
	const char *commit, *below; /* that landed, and trunk before it if that is known */
	const char *cleanup;	    /* why its branch or worktree is still there, or NULL */
};

/* Returns true. */
bool parcel_stop(struct parcel *p, enum parcel_outcome outcome, enum err_kind error,
		 const char *reason);
/* "dacli <command> <task>", with the options that it must share with this delivery. */
const char *parcel_command(const struct parcel *p, const char *command);

/* Locks the task, passes the gates, and decides what it needs. Writes only what GitHub did. */
bool parcel_admit(struct parcel *p, struct err *e);
/* That decision alone, which a merge on GitHub calls for again. Returns true. */
bool parcel_route(struct parcel *p);
/* Fills in the needs of admitted parcels, and stops those that wait for a task outside them. */
bool parcels_find_needs(struct parcel *parcels, size_t count, struct err *e);
/* For needs that never reach the queue. */
void parcel_wait_for_failed_need(struct parcel *p);
/* Closes a task that has no branch to judge, if its checks pass on trunk. */
bool parcel_check_on_trunk(struct parcel *p, struct verifier *v, struct err *e);
/* Writes down any verdict of the queue's but a landing. */
bool parcel_heed(struct parcel *p, const struct verdict *verdict, struct err *e);
/* Writes a landing into its task, and closes that if nothing is left to vouch for. */
bool parcel_note_landing(struct parcel *p, struct txn *txn, struct err *e);
/* Removes the branch and its worktree, or says in p->cleanup why not. */
void parcel_clean_up(struct parcel *p);

/* Reads the pull requests of those that GitHub has a say in, a project at a time. */
bool parcels_consult(struct parcel *parcels, size_t count, struct err *e);
/* The rest are for a parcel with a forge. This one takes its pull request in, and is a gate. */
bool parcel_meet_pull(struct parcel *p, struct err *e);
bool parcel_is_merged(const struct parcel *p);
/* Has the queue verify it, publishes it, and merges it if that is asked and it is green. */
bool parcel_send(struct parcel *p, const struct merge_queue *queue, struct err *e);
bool parcel_preview_pull(struct parcel *p, struct err *e);
