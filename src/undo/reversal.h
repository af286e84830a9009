/* One undo while it is worked out. Each step stages or checks; only undo.c acts. */
#pragma once

#include "store/task.h"
#include "undo/history.h"

/* A task file that the undo takes away, or puts there. */
struct task_version {
	struct task task;
	const char *path;
};

typedef VEC(struct task_version) task_version_list;

struct reversal {
	struct workspace *ws;
	struct txn *txn;
	const struct actor *actor;
	const struct history *history;
	const struct past_op *target;
	const struct git_change *landing; /* the one that it takes back, or NULL */
	change_list files;		  /* the target's, as if it had been one transaction */
	struct map by_path;		  /* of `files` */
	bool is_total; /* the target made or unmade the workspace, so no record outlives it */
	task_version_list going, coming;
	struct map going_ids, coming_ids;
};

/* Fills in `files`. Refuses if one has changed since. */
bool reversal_gather(struct reversal *r, struct err *e);
/* Stages each file as it was, and what makes up for those that are never rewritten. */
bool reversal_stage(struct reversal *r, struct err *e);
/* Refuses if what is staged would break something that came later. */
bool reversal_guard(const struct reversal *r, struct err *e);

/* Whether the operation stands, and began after the target. */
bool reversal_is_later(const struct reversal *r, const struct past_op *past);
/* "; undo operation 7 (`task add Pager`) first" if such a one wrote it, or `otherwise`. */
const char *reversal_remedy(const struct reversal *r, const char *path, const char *otherwise);

enum record_kind {
	RECORD_OTHER,
	RECORD_EVENT,
	RECORD_IDENTITY,
	RECORD_OF_RUN, /* the identity of a run, which stays as the run left it */
};

enum record_kind record_kind_of(const struct reversal *r, const struct change *change);
/* False if the image is no document. */
bool image_parse(struct arena *a, struct image image, struct doc *d);
/* Whether the event that `change` wrote is in the archive now, and otherwise as it was left. */
bool reversal_finds_archived(const struct reversal *r, const struct change *change);
