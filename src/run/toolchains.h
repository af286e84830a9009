/*
 * Serving the operator's toolchains to a process that has a HOME of its own. What is shared is
 * read-only and reached through links, so it takes no mount and no run can change it.
 */
#pragma once

#include "run/mirrors.h"
#include "run/toolchain_table.h"
#include "sandbox/plan.h"
#include "store/workspace.h"

/* Shows version managers and download caches, and passes the variables that name mirrors. */
void toolchains_show(struct launch_plan *plan);
/*
 * Fills the plan's HOME with settings, and with links to what the plan shows. Call it last: it
 * replaces nothing, and a later write could follow a link into the operator's own files.
 */
bool toolchains_furnish(const struct workspace *ws, const struct launch_plan *plan, struct err *e);

/* The operator's settings file at `relative`, cut down. An unreadable one is empty. */
struct mirrors toolchain_settings(const struct toolchain_table *table, const struct doc *tool,
				  const char *relative);
/* The paths under HOME that exist and match the patterns of `key`. */
strv toolchain_present(const struct toolchain_table *table, const struct doc *tool,
		       const char *key);
