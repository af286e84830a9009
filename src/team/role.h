/* Roles: roles/<name>.md. */
#pragma once

#include "store/agent.h"
#include "store/lease.h"
#include "store/project.h"
#include "store/resources.h"
#include "store/task.h"

/* In escalate_to: the operator. */
#define ROLE_HUMAN "human"

enum {
	COST_TIER_UNSET = 99
};

extern const char *const role_kind_names[];

struct role {
	const char *name;
	const char *grant, *runtime, *model; /* each NULL if the role leaves it open */
	const char *kind;
	const char *prompt; /* NULL unless it says more than the summary */
	int wip;	    /* the most live runs; 0 for any number */
	double max_points;  /* 0 for a task of any size */
	const char *version, *summary;
	int cost_tier, context_limit; /* 0 unless stated */
	strv skills, scope, out_of_scope, shortcuts, escalate_to, capability_tags;
	strv runtimes;	       /* in order of preference; `runtime` is the first */
	strv fallback;	       /* runtimes for when those are paused or missing */
	strv fallback_to;      /* roles for the same, after `fallback` */
	int max_turns, budget; /* 0 unless stated */
	const char *executor;  /* or NULL */
	struct resources resources;
};

typedef VEC(struct role) role_list;

/* Relative to .dacli. */
const char *role_path(struct arena *a, const char *name);
/* An ERR_NOT_FOUND unless it has a file, which may be broken. */
bool role_exists(const struct workspace *ws, const char *name, struct err *e);
bool role_load(const struct workspace *ws, const char *name, struct role *role, struct err *e);
/* By name. One that is broken is reported and left out, unless `strict` makes that a failure. */
bool role_load_all(const struct workspace *ws, bool strict, role_list *roles, struct err *e);

/* The grant that is `wanted`, else the role's, else ro. Refuses one above the role or the caller.
 * `role` and `wanted` may be NULL. */
bool role_resolve_grant(const struct role *role, const char *wanted, const struct actor *caller,
			enum grant *grant, struct err *e);
int role_occupancy(const struct role *role, const lease_list *live);
/* Refuses a role that is at its limit of live runs. A NULL role has none. */
bool role_has_room(const struct role *role, const lease_list *live, struct err *e);
/* Refuses a task that is too large for the role, or a project whose phase excludes its kind. */
bool role_may_take(const struct role *role, const struct project *project, const struct task *t,
		   struct err *e);
/* Refuses while a role still routes to the runtime. */
bool roles_avoid_runtime(const struct workspace *ws, const char *runtime, struct err *e);

/* The built-in roles of a built-in roster. An unknown roster is an ERR_USAGE. */
bool roster_roles(struct arena *a, const char *roster, strv *roles, struct err *e);
bool role_add_builtin(struct txn *txn, const char *name, const char *author, struct err *e);
