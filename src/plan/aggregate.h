/* An aggregate is a milestone: nobody works on it; its frozen children decide when it closes. */
#pragma once

#include "base/datum.h"
#include "store/agent.h"
#include "store/task_query.h"

#define CHILDREN_KEY "aggregate_children"

/* Making an aggregate, from existing children or from new ones. */
struct regrouping {
	const struct actor *actor;
	struct task *parent;
	const char *approved; /* the id of the plan to apply; NULL only in a dry run */
	struct datum *plan;   /* an empty object, which gets the plan and then its id */
};

/* Freezes the parent's present children. */
bool task_aggregate(struct workspace *ws, const struct regrouping *r, struct err *e);

/* Refuses unless each frozen child is done and landed. Then ticks the criteria that they met. */
bool aggregate_settle(const struct workspace *ws, struct task *t, struct err *e);

/* The steps that plan/decompose.c shares. */

/* Passes the gates, starts the plan with what was observed, and finds the parent's children. */
bool regrouping_begin(struct workspace *ws, struct txn *txn, const struct regrouping *r,
		      const char *schema, task_summary_list *children, struct err *e);
/* Seals the plan, marks the parent, and commits. */
bool regrouping_commit(struct txn *txn, const struct regrouping *r, const char *kind,
		       const strv *child_ids, struct err *e);
