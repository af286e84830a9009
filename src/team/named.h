/* Objects that are one file each, <folder>/<name>.md: shortcuts, queues and templates. */
#pragma once

#include "store/txn.h"

struct named_kind {
	const char *noun, *folder;
	const char *how_to_list;
};

/* Relative to .dacli. */
const char *named_path(struct arena *a, const struct named_kind *kind, const char *name);
bool named_load(const struct workspace *ws, const struct named_kind *kind, const char *name,
		struct doc *d, struct err *e);
/* A whole transaction. Never replaces a file. */
bool named_create(struct workspace *ws, const struct named_kind *kind, const char *name,
		  struct str text, struct err *e);
/* Also takes one that is broken. */
bool named_remove(struct txn *txn, const struct named_kind *kind, const char *name, struct err *e);
