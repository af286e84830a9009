/* Which runs descend from which, and so what an agent inside a run may reach. */
#pragma once

#include "store/agent.h"
#include "store/lease.h"

/* The run that spawned it, then that one's parent, and so on. */
strv family_ancestors(const struct workspace *ws, const char *run);
/* Outside a run, every run is in reach. Inside one, only its agent's descendants are. */
bool family_may_reach(const struct workspace *ws, const struct actor *actor, const char *run);
/* record_find, refusing a run that is out of reach. */
bool family_find(const struct workspace *ws, const struct actor *actor, const char *ref,
		 const char **run, struct err *e);
/* The live runs that are in reach, oldest first. */
bool family_live(const struct workspace *ws, const struct actor *actor, lease_list *live,
		 struct err *e);
/* The lease of a live run that is in reach. One that has ended is an ERR_NOT_FOUND. */
bool family_find_live(const struct workspace *ws, const struct actor *actor, const char *ref,
		      const struct lease **lease, struct err *e);
