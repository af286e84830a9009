/*
 * The merge queue. Branches are stacked on trunk and checked as one; if that fails, the first
 * half is tried, and so on. Trunk only moves to a commit that was checked, and a branch is only
 * turned away on a failure that it shares with nothing but trunk.
 */
#pragma once

#include "land/land.h"
#include "land/signoff.h"

/* One branch's request to land. */
struct ticket {
	struct landing landing;
	struct operation *operation; /* to which its evidence belongs, if not the workspace's own */
	VEC(const struct ticket *) needs; /* earlier ones in its batch, without which it waits */
	bool is_last_try; /* no turn follows, so the user is told if trunk fails alike */

	/* The answer. */
	struct verdict verdict;
	enum err_kind error;  /* with VERDICT_BROKEN */
	const char *commit;   /* that passed or landed, or NULL */
	const char *below;    /* the commit that it was stacked on */
	struct branch judged; /* the task's branch as it was then */
	struct run_cost reviews;
};

struct merge_queue {
	const struct runner *runner; /* the checks run in its slot */
	bool only_verifies;	     /* each alone, and trunk stays where it is */
	bool verifies_together;	     /* with that, as a batch after all */
	bool names_tasks;	     /* in its progress */
	/* Optional; called as soon as each ticket is answered. */
	void (*on_answer)(void *context, const struct ticket *ticket);
	void *context;
	/* Without one, a tree that needs a review and has had none is VERDICT_UNREVIEWED. */
	review_hook *review;
	const struct launch_options *launch; /* the author's, for `review` */
};

/* The answer to a ticket that needs one which fell short. */
struct verdict queue_wait_for(const struct task *needed);
/* Answers every ticket. One that has landed leaves its task for the caller to close. */
void queue_serve(const struct merge_queue *queue, struct ticket *tickets, size_t count);
