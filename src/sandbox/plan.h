/* A launch plan: everything about a confined process, as data. A path with no rule is not there. */
#pragma once

#include "base/datum.h"

/* Who root is inside the sandbox. */
enum {
	SANDBOX_NOBODY = 65534
};

enum access {
	ACCESS_HIDDEN, /* empty and read-only, even inside something visible */
	ACCESS_LINK,   /* a symbolic link on the way to something visible */
	ACCESS_READ,
	ACCESS_WRITE,
	ACCESS_SCRATCH, /* empty, writable, and gone when the process ends */
};

struct path_rule {
	enum access access;
	const char *path;
	const char *target; /* of a link */
};

typedef VEC(struct path_rule) path_rule_list;

struct launch_plan {
	struct arena *arena;
	path_rule_list rules; /* the deepest rule for a path decides; of equal ones, the last */
	strv argv;
	strv env;
	const char *cwd;
	const char *original; /* the operator's checkout that cwd stands in for, or NULL */
	bool unconfined;      /* the rules are not enforced; the process tree is still owned */
};

/*
 * Adds a rule for what `path` really is, and for each link on the way there, so that it has the
 * same names inside as outside. A path that does not exist is ignored.
 */
void plan_add(struct launch_plan *plan, enum access access, const char *path);
enum access plan_access(const struct launch_plan *plan, const char *real_path);
/* The rules that make a difference, each after those that contain it. */
path_rule_list plan_effective_rules(const struct launch_plan *plan);
/* For previews and records. Holds the names of variables, never their values. */
struct datum *plan_describe(const struct launch_plan *plan);
