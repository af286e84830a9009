/*
 * A plan that is reviewed first and applied later: plans/<kind>/<id>.json. Its id is the SHA-256 of
 * that file, which holds what was observed, so a plan that no longer fits has another id.
 */
#pragma once

#include "base/datum.h"
#include "store/txn.h"

/* Stages the plan. Refuses unless `approved`, the id that the caller reviewed, is NULL or its id.
 */
bool plan_seal(struct txn *txn, const char *kind, const struct datum *plan, const char *approved,
	       const char **id, struct err *e);
