/* Operations on identities, and on what they hold, that depend on their runs. */
#pragma once

#include "base/datum.h"
#include "store/agent_query.h"

/* An identity for an agent that dacli does not launch. `role` and `grant` may be NULL. */
bool identity_create(struct workspace *ws, const struct actor *caller, const char *role,
		     const char *grant, struct actor *agent, const char **token, struct err *e);
bool identity_retire(struct workspace *ws, const char *id, struct err *e);

struct identity {
	struct agent_summary agent;
	const struct identity *parent; /* NULL at the top */
	int depth;
	bool live;
};

typedef VEC(const struct identity *) identity_list;

/* Each parent, then its children by age. One whose parent is gone stands at the top. */
bool identity_tree(const struct workspace *ws, identity_list *tree, struct err *e);
bool identity_find(const struct workspace *ws, const char *id, const struct identity **found,
		   struct err *e);
/* Appends a summary of each of its runs, the newest first. */
bool identity_runs(const struct workspace *ws, const char *id, struct datum *runs, struct err *e);

/* Refuses while an unretired agent holds the role, and is running or has yet to run. */
bool role_require_unheld(const struct workspace *ws, const char *name, struct err *e);
bool role_remove(struct workspace *ws, const char *name, struct err *e);
