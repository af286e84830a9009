/* Accepting tasks and landing their branches at a person's word, with no agent to correct them. */
#pragma once

#include "base/datum.h"
#include "run/runner.h"
#include "store/task_finder.h"
#include "store/task_query.h"

struct delivery {
	bool accepts; /* the caller vouches for the criteria, and the tasks are closed */
	bool lands;
	bool only_if_proposed; /* a task that nobody proposed as done is not vouched for */
	bool allow_unlanded;   /* a task may be closed while trunk lacks its branch */
	bool checks_together;  /* where nothing lands; a landing always does */
	bool is_unnamed; /* dacli chose the tasks, so they also wait for needs outside the batch */

	const char *into;   /* stands for trunk, or NULL */
	const char *base;   /* as --landing-base gives it */
	const char *mode;   /* stands for the project's landing mode, or NULL */
	const char *verify; /* one more check, or NULL */
	bool allow_unverified, require_verify, require_independent;
	bool force;
	bool cooperative;

	/* With the mode "pr". */
	bool asks_pr; /* as --pr gives it */
	bool no_merge, auto_merge, merge_commit, draft;
	bool allow_unobservable; /* to accept, though GitHub's check policy cannot be read */

	/* From a reviewer's proposal: the commit that it is about, and its line for the log. */
	const char *reviewed, *review_line;
};

/*
 * The caller fills in the runner's workspace and caller. Each task's outcome is added to `result`'s
 * "tasks", even when this fails, which it does unless all of them got as far as asked.
 */
bool deliver(struct runner *runner, const struct delivery *how, const task_list *tasks,
	     struct datum *result, struct err *e);

static inline bool delivery_is_by_pr(const struct delivery *how)
{
	return str_equal(how->mode, "pr");
}

/* Refuses to land locally where the policy is pull requests. */
bool delivery_allowed(const struct delivery *how, const struct project *project, struct err *e);

enum delivery_choice {
	CHOOSE_PROPOSED = 1 << 0, /* unfinished, and proposed as done */
	CHOOSE_DONE = 1 << 1,	  /* done, with a branch */
	CHOOSE_ACCEPTED = 1 << 2, /* the same, but only if `accept` closed it */
};

typedef VEC(const struct task *) need_list;

/* The tasks that should land before it. An aggregate among them brings its children. */
need_list delivery_needs(struct task_finder *finder, const struct task *t);
/* The tasks that `refs` name, in that order; with none, those of `choice`, each after its needs. */
bool delivery_choose(const struct workspace *ws, const strv *refs, const char *project,
		     unsigned choice, task_list *tasks, struct err *e);
