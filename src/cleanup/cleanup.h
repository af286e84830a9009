/* Removing what an inventory finds removable, by a plan that was reviewed. */
#pragma once

#include "base/datum.h"
#include "cleanup/inventory.h"

#define CLEANUP_PLANS "cleanup"

/* One plan is applied at a time. A dry run takes no lock. */
bool cleanup_lock(const struct workspace *ws, int *lock, struct err *e);
const char *cleanup_plan_id(const struct inventory *inv);
/* Each takes an inventory that was taken under the lock, and fills in the object `described`. */
void cleanup_describe(const struct inventory *inv, const char *plan, struct datum *described);
bool cleanup_apply(struct inventory *inv, const char *approved, struct datum *described,
		   struct err *e);

/* Brings back one artifact of an applied plan, and says to which path. */
bool cleanup_restore(struct workspace *ws, const char *plan, const char *identity,
		     const char **path, struct err *e);
