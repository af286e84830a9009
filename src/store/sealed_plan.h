/*
 * A plan that is reviewed first and applied later: plans/<kind>/<id>.json. Its id is the SHA-256 of
 * that file, which holds what was observed, so a plan that no longer fits has another id.
 */
#pragma once

#include "base/json.h"
#include "store/txn.h"

const char *plan_id(struct arena *a, const struct datum *plan);
/* ERR_USAGE unless this is a dry run, or `approved` was given with the option `flag`. */
bool plan_require_review(const struct workspace *ws, const char *approved, const char *flag,
			 struct err *e);
/* Stages the plan. Refuses unless `approved`, the id the caller reviewed, is NULL or its id. */
bool plan_seal(struct txn *txn, const char *kind, const struct datum *plan, const char *approved,
	       const char **id, struct err *e);
/* The id that starts with `typed`: `current`, if given, or one sealed plan's. Else `typed`. */
const char *plan_whole_id(const struct workspace *ws, const char *kind, const char *typed,
			  const char *current);
/* One that was sealed, and is still what its id says. The caller releases it. */
bool plan_load(const struct workspace *ws, const char *kind, const char *id, json_t **plan,
	       struct err *e);

/*
 * For a plan that takes several steps, after the first of which the workspace no longer fits it.
 * Seals it, unless `approved` was begun and has no audit. `*sealed` is the one to carry out.
 */
bool plan_begin(struct workspace *ws, const char *kind, const struct datum *plan,
		const char *approved, json_t **sealed, struct err *e);
/* Ends it with a record of what was done: plans/<kind>/<id>.audit.json. */
bool plan_finish(struct workspace *ws, const char *kind, const char *id, const struct datum *audit,
		 struct err *e);
bool plan_is_unfinished(const struct workspace *ws, const char *kind, const char *id);
