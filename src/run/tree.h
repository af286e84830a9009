/* The limits on agents that spawn agents. Each tree has its own, and the operator has none. */
#pragma once

#include "store/lease.h"

/* The runs above a child of `parent`, the topmost first. None if `parent` is NULL. */
strv tree_ancestors(struct arena *a, const struct lease *parent);
/* Refuses a run that is too deep, one too many, or promised more tokens than are left above it. */
bool tree_has_room(const struct workspace *ws, const struct lease *lease, const lease_list *live,
		   struct err *e);
