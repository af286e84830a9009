/*
 * The index: one disposable SQLite file under build/ for each kind of document. It is only ever a
 * faster way to the same answer. One that is damaged is rebuilt, and one that cannot be written is
 * replaced by a copy in memory. Use it like this, and never return from inside the loop:
 *
 *	struct index *ix = index_of(ws, &TASKS);
 *	while (index_attempt(ix)) {
 *		start the answer afresh;
 *		index_refresh(ix, ...);
 *		for (struct query q = sql_query(ix, ...); sql_next(&q);) ...
 *	}
 *	return index_result(ix, e);
 */
#pragma once

#include <stdint.h>

#include "store/workspace.h"

struct index;

/* A folder of documents. */
struct shelf {
	const char *path; /* relative to .dacli */
	const char *project;
	int part; /* a task's status, or a note's kind */
	/* Whether each file is checked. If not, only one added, removed or replaced is noticed. */
	bool sees_edits;
	bool wraps; /* its documents do: see struct doc */
};

typedef VEC(struct shelf) shelf_list;

/* A file that is new or has changed. */
struct index_entry {
	const struct workspace *ws; /* its arena lasts for this entry only */
	const struct shelf *shelf;
	int64_t row;
	const char *name;      /* without .md */
	const struct doc *doc; /* NULL if it cannot be parsed */
};

struct collection {
	const char *name;
	const char *schema;
	void (*add)(struct index *ix, const struct index_entry *entry);
	const char *const *removals; /* statements that take the row */
	bool has_full_text;
};

struct index *index_of(const struct workspace *ws, const struct collection *collection);
bool index_attempt(struct index *ix);
bool index_result(struct index *ix, struct err *e);
/* Ends the attempt with an error of the workspace's, which trying again would not mend. */
void index_fail(struct index *ix, const struct err *e);
/* Changes whenever rows may have changed behind this process's back. */
uint64_t index_epoch(const struct index *ix);
/*
 * For a caller that refreshes every shelf when this is true. No file changes before a transaction
 * commits, so one that makes a query for each of many things looks at the files only once.
 */
bool index_needs_refresh(struct index *ix);
/* True the first time that it is asked about `key`, so that a warning is given once. */
bool index_first_mention(struct index *ix, const char *key);
/* Needed before a fork, and at the end of a command. The next use opens them again. */
void indexes_close(const struct workspace *ws);

/* For another program of the same build as dacli, lest each throw away the other's indexes. */
void indexes_share_with(const char *program);

/* Brings up to date shelves whose paths start with `scope`, and forgets any other that does. */
void index_refresh(struct index *ix, const char *scope, const shelf_list *shelves);
/* Whether one file is still as the index last read it. */
bool index_row_is_current(struct index *ix, int64_t row);

/*
 * `types` has a letter for each argument: t for a string or NULL, i for an int, l for an int64_t
 * and b for a struct str. After a failure every call does nothing, until the next attempt.
 */
struct query {
	struct index *ix;
	struct sqlite3_stmt *statement;
};

struct query sql_query(struct index *ix, const char *sql, const char *types, ...);
bool sql_next(struct query *q);
/* Returns the first column of the first row, or 0. */
int64_t sql_run(struct index *ix, const char *sql, const char *types, ...);

int64_t sql_int(const struct query *q, int column);
double sql_real(const struct query *q, int column);
/* Valid until the next row. */
struct str sql_bytes(const struct query *q, int column);
/* A copy, or NULL. */
const char *sql_text(const struct query *q, int column, struct arena *a);

/* Several strings, any of which may be NULL, as one column: far quicker to read than many. */
struct str fields_pack(struct arena *a, const char *const *fields, size_t count);
void fields_unpack(struct arena *a, struct str packed, const char **fields, size_t count);
