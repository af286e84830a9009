/* A slice is a child task that delivers one part of its parent, on a branch of its own. */
#pragma once

#include "plan/task_create.h"
#include "store/task_query.h"

/* What GitHub last said of a slice's pull request: see github/slice_pulls.h. */
#define SLICE_PR_KEY "slice_pr"
#define SLICE_HEAD_KEY "slice_head"
#define SLICE_MERGE_KEY "slice_merge"

struct slice_draft {
	struct task *parent;
	const char *title, *verify;
	strv criteria;
	bool optional;
};

/* `*reused` if the parent has had a slice of that title since it was last reopened. */
bool slice_add(struct workspace *ws, const struct actor *actor, const struct slice_draft *draft,
	       struct task *slice, bool *reused, struct err *e);

/* NULL unless the task is a slice. */
const char *slice_parent_id(const struct task *t);
/* The N of <ref>/g<N>. */
int slice_number(const struct task *slice);
bool slice_is_optional(const struct task *slice);
/* Those that were added since the parent was last reopened. */
bool slices_current(const struct workspace *ws, const struct task *parent, task_list *slices,
		    struct err *e);
/* By <ref>/g<N>. */
bool slice_find(const struct workspace *ws, const char *ref, struct task *slice, struct err *e);

/* Refuses while a required slice of the task is not done, or has not landed. */
bool slices_require_delivered(const struct workspace *ws, const struct task *t, struct err *e);
/* Refuses a slice whose merge is on record, which must not vouch for later work. */
bool slice_require_unmerged(const struct task *t, struct err *e);
/* Stages a slice's parent without it. `*parent` is NULL for any other task. */
bool slice_detach(struct txn *txn, const struct task *t, const struct task_file **parent,
		  struct err *e);
