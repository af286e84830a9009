/* `github pull`. */
#pragma once

#include "github/adopt.h"

struct pull_options {
	int issue; /* or 0 for all that are open */
	bool force;
};

/* With a doubt it adopts the other issues, sets *result, and refuses. */
bool github_pull(struct gh *gh, const struct actor *actor, const struct link *link,
		 const struct pull_options *options, adopted_list *adopted, struct datum **result,
		 struct err *e);
