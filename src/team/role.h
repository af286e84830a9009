/* Roles: roles/<name>.md. */
#pragma once

#include "store/project.h"
#include "store/task.h"

struct role {
	const char *name;
	const char *grant, *runtime, *model; /* each NULL if the role leaves it open */
	const char *kind;
	const char *prompt; /* NULL unless it says more than the summary */
	int wip;	    /* the most live runs; 0 for any number */
	double max_points;  /* 0 for a task of any size */
};

bool role_load(const struct workspace *ws, const char *name, struct role *role, struct err *e);
/* Refuses a task that is too large for the role, or a project whose phase excludes its kind. */
bool role_may_take(const struct role *role, const struct project *project, const struct task *t,
		   struct err *e);
/* Refuses while a role still routes to the runtime. */
bool roles_avoid_runtime(const struct workspace *ws, const char *runtime, struct err *e);

/* The built-in roles of a built-in roster. An unknown roster is an ERR_USAGE. */
bool roster_roles(struct arena *a, const char *roster, strv *roles, struct err *e);
bool role_add_builtin(struct txn *txn, const char *name, const char *author, struct err *e);
