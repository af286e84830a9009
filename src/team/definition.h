/* What roles and skills have in common: a name and a version. */
#pragma once

#include "store/txn.h"

enum {
	DEFINITION_NAME_MAX = 64
};

/* An ERR_USAGE unless a new role or skill may be called `name`. */
bool definition_check_name(const char *noun, const char *name, struct err *e);
/* One that states none is at v1. */
const char *definition_version(const struct doc *d);
/* `version` with its last number raised, as in v9 to v10 or 1.2 to 1.3. NULL if it ends in none. */
const char *version_after(struct arena *a, const char *version);
/* Raises the version of the document at `path`, which is relative to .dacli, and sets
 * `changes`: keys and values in turn, or NULL. */
bool definition_bump(struct workspace *ws, const char *path, doc_loader *load,
		     const char *const *changes, const char **version, struct err *e);
