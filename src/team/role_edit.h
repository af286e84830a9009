/* Defining roles, and their history. Removing one depends on runs: see run/identity.h. */
#pragma once

#include "team/role.h"

/* Warns of names in it that lead nowhere yet. */
bool role_add(struct workspace *ws, const struct actor *actor, const struct role *role,
	      struct err *e);
/* `runtime`, if given, becomes the role's. */
bool role_bump(struct workspace *ws, const char *name, const char *runtime, const char **version,
	       struct err *e);
/* The latest commits of its file, as "id date subject". None if git does not track it. */
strv role_history(const struct workspace *ws, const char *name);
