/* The runtimes that a launch may use, in order. Only a role can declare more than one. */
#pragma once

#include "team/role.h"

struct route {
	const struct role *role; /* or NULL */
	const char *runtime;	 /* NULL for the workspace's default */
	const char *model;	 /* NULL for the runtime's default */
};

typedef VEC(struct route) route_list;

/* `first`, then the rest of its role's runtimes, then those of the roles that can stand in. */
route_list routes_from(const struct workspace *ws, struct route first, enum grant grant);
