/* What a CLI needs in its private HOME besides the user's login. */
#pragma once

#include "run/adapter.h"
#include "sandbox/plan.h"

/* Writes the runtime's `home_files`, and links to its `shared_caches`, which the plan shows. */
bool home_furnish(const struct adapter *adapter, const char *home, struct launch_plan *plan,
		  struct err *e);
/* Links a slot's `sought_upwards` where a search from its checkout finds it before the user's. */
bool home_link_above_checkout(const struct adapter *adapter, const char *home, struct err *e);
/* Writes the user's settings to `path`. JSON that `home_files` put there stays, and wins. */
bool home_add_settings(struct arena *a, const char *path, struct str text, struct err *e);
/* Fails unless `relative`, which the runtime names, is a path inside HOME. */
bool home_holds(const struct adapter *adapter, const char *relative, struct err *e);
