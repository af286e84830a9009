/* What the parts of the index share. */
#pragma once

#include <sqlite3.h>

#include "base/map.h"
#include "store/index.h"

/* Each is where an index goes when the one before fails it. */
enum index_place {
	INDEX_ON_DISK,
	INDEX_COPIED, /* to memory, because the file needs changes and may not have them */
	INDEX_AFRESH, /* in memory too */
};

struct index {
	const struct collection *collection;
	struct workspace ws; /* a copy, with the arena that outlives every user */
	struct index *next;

	sqlite3 *db;
	struct arena connection; /* freed with it, since a loop opens one for each task */
	struct map statements;	 /* by their text */
	struct map swept;	 /* the paths of shelves, if the index_set looks once */
	struct map mentioned;
	enum index_place place;
	unsigned opened;
	unsigned refreshed_in; /* the number of a transaction, or 0 */
	uint64_t refreshed_at; /* an epoch */

	bool attempting;
	int failures; /* of the current use */
	int status;   /* SQLite's first complaint in this attempt */
	bool has_error;
	struct err error;
};

/* Keeps the first failure, and says whether all is still well. */
bool index_note_status(struct index *ix, int status);
