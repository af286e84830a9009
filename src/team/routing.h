/* Which role a path or a task belongs to. */
#pragma once

#include "team/role.h"

/* Those whose scope covers a clean path, the most specific first and the unscoped last. */
strv route_owners(struct arena *a, const role_list *roles, const char *path);
/* Only those that tie for first place, and never the unscoped. */
strv route_closest_owners(struct arena *a, const role_list *roles, const char *path);
/* An entry of a scope as it is matched: "." is everything. NULL if it climbs out. */
const char *route_pattern(struct arena *a, const char *written);
/* How specific such a pattern is. */
int route_literal_length(const char *pattern);
/* The shortest way along escalate_to from `from` to an owner, else to the human. Empty if none. */
strv route_chain(struct arena *a, const role_list *roles, const char *from, const strv *owners);

struct path_route {
	const char *path; /* from the workspace's root */
	strv owners, chain;
};

/* `from` may be NULL. */
bool route_find(const struct workspace *ws, const char *path, const char *from,
		struct path_route *route, struct err *e);

/* The kind of role that a title's first word asks for, or NULL. */
const char *kind_of_title(struct arena *a, const char *title);
/* As stated, else as its model's name suggests, else COST_TIER_UNSET. */
int role_cost_tier(const struct role *role);

struct assignment {
	const char *kind;
	const char *kind_source; /* flag, task, title, phase or default */
	double points;
	role_list fitting; /* the best first; never empty */
};

/* `kind` may be NULL. Refuses a task that has no estimate, or that no role fits. */
bool route_assign(const struct workspace *ws, const struct task *t, const char *kind,
		  struct assignment *assignment, struct err *e);
/*
 * The roles that could do a task of any size, the best first: those of its own kind, then the
 * implementers, then the kinds that the project's phase allows.
 */
role_list route_candidates(const struct workspace *ws, const struct project *project,
			   const struct task *t);
