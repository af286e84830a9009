/* A task's pull request: which one that is, publishing it, and taking in what became of it. */
#pragma once

#include "flow/forge.h"

/* One commit of a task's branch, which has passed the merge queue. */
struct offer {
	struct task *task;
	const char *branch, *head;
	const char *verified; /* what trunk would become with it */
	strv checks;
	bool is_draft;
};

/* 0 if it has none. */
int task_pull_number(const struct task *t);
/* Whether its pull request was seen merged with all that the branch now has. */
bool task_pull_is_merged(const struct task *t, const struct branch *branch);
/* Whether the newest pull request of its branch is about today's work, and not an earlier round. */
bool task_pull_is_current(const struct task *t, const struct branch *branch,
			  const struct pull *pull);
/*
 * Catches up with the newest pull request of the task's branch, which may be NULL, and sets *pull
 * to NULL if that is not about today's work. The branch gains what was pushed to an open one. A
 * merged one, which trunk must have by now, is written into the task.
 */
bool task_pull_take_in(struct forge *forge, struct task *t, struct branch *branch,
		       const struct pull **pull, struct err *e);
/* Pushes the offer, and opens a pull request unless *pull, the branch's newest, is open. */
bool task_pull_publish(struct forge *forge, const struct offer *offer, const struct pull **pull,
		       struct err *e);
/* Merges exactly the offer's head, and takes that in. ERR_REFUSED if GitHub will not. */
bool task_pull_merge(struct forge *forge, const struct offer *offer, const struct pull **pull,
		     enum merge_method method, struct err *e);
/* Has GitHub merge it once its own conditions hold. */
bool task_pull_queue(struct forge *forge, const struct offer *offer, const struct pull *pull,
		     enum merge_method method, struct err *e);
