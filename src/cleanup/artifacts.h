/*
 * Temporary files that were left in the records of runs. They are moved aside and never deleted.
 * An artifact's identity is the SHA-256 of its path and its bytes.
 */
#pragma once

#include "cleanup/inventory.h"

/* Stages its move to the quarantine of the plan. Refuses if it has changed. */
bool artifact_quarantine(struct txn *txn, const char *plan, const struct remnant *artifact,
			 struct err *e);
/* Moves it back to `path`. Refuses if it has changed, or something else is there. */
bool artifact_restore(struct workspace *ws, const char *plan, const char *path,
		      const char *identity, struct err *e);
