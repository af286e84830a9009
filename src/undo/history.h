/* The log's entries, gathered into operations. */
#pragma once

#include "base/datum.h"
#include "base/map.h"
#include "store/agent.h"

struct past_op {
	struct operation op;
	const char *time;
	VEC(const struct oplog_entry *) entries;
	bool is_whole;		   /* the log still has its first entry */
	struct past_op *undone_by; /* which may have been undone in turn */
};

struct history {
	const struct workspace *ws;
	oplog_entry_list entries;
	VEC(struct past_op *) ops; /* in the order that they began */
	struct map by_number;
	struct map touches; /* by path: see history_last_touch */
};

/* One entry's change to one file. */
struct touch {
	const struct past_op *by;
	const struct oplog_entry *entry;
	const struct change *change;
	const struct touch *previous;
};

bool history_load(const struct workspace *ws, struct history *h, struct err *e);
bool history_find(const struct history *h, int number, const struct past_op **past, struct err *e);
/*
 * What `undo <number>` reverses, or with 0 what `undo` does. For an operation that was undone and
 * brought back, that is the one which brought it back.
 */
bool history_choose(const struct history *h, const struct actor *actor, int number,
		    const struct past_op **chosen, struct err *e);
/* NULL if the log has none. */
const struct touch *history_last_touch(const struct history *h, const char *path);

/* Whether `undo` could take it next: it is not undone, and did not merely take something back. */
bool past_op_stands(const struct past_op *past);
/* operation 7 (`task rm 3`) */
const char *past_op_label(struct arena *a, const struct past_op *past);
void past_op_describe(const struct past_op *past, struct datum *row);
/* Adds a line for each file and ref that it changed. */
void past_op_list_changes(struct arena *a, const struct past_op *past, struct datum *lines);
