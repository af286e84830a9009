/* The operator's reviews of tainted objects. Each is an event, and holds for one version of one. */
#pragma once

#include "store/event.h"
#include "store/lineage.h"

/* Fills in `event`. Its body has the reason, and then a line for each mark. */
void clearance_append(struct txn *txn, struct object object, const strv *marks, const char *reason,
		      struct event *event);
strv clearance_marks(struct arena *a, const struct event *review);
/* A review that is dismissed, or cannot be read, clears nothing. */
struct map *clearances_load(const struct workspace *ws);
/* Whether the mark was reviewed on this version of its holder, or on the text that it began in. */
bool clearances_cover(const struct map *clearances, const char *version, const char *mark);
