/* What is kept of the promotion of one branch to another: its plan, and how far it has come. */
#pragma once

#include "github/link.h"

struct train {
	struct link link;
	const char *source, *target;

	/* The plan. */
	const char *source_commit, *target_commit; /* NULL until there is one */
	strv checks;
	int reviews;

	int pull;		  /* or 0 */
	const char *merge_commit; /* set once it has landed */
	strv tasks;		  /* that landed with it */

	struct doc doc;
};

/* Fills in a train whose first three members are set: the last between those two branches. */
bool train_load(const struct workspace *ws, struct train *train, struct err *e);
/* Fills in `plan`, an empty object, and returns its id. */
const char *train_plan(struct arena *a, const struct train *train, struct datum *plan);
/* Seals its plan too. Writes nothing if nothing has changed. */
bool train_save(struct workspace *ws, struct train *train, struct err *e);

bool train_may_merge(const struct project *p);
bool train_set_authority(struct workspace *ws, const char *project, bool may_merge, struct err *e);
