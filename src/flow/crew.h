/* Several spawns on one task at once, each supervised by a process of its own. */
#pragma once

#include "run/run.h"

struct crew_member {
	struct launch_options options;
	/* How it went. Each may be NULL. */
	const char *run, *agent;
	const char *trouble;
};

/* Passes every member through spawn's gates, and launches none. */
bool crew_vet(const struct runner *runner, struct task *t, const struct crew_member *members,
	      size_t count, struct err *e);
/* Returns when all have ended. One that fails is no failure of this; Ctrl-C is. */
bool crew_run(const struct runner *runner, struct task *t, struct crew_member *members,
	      size_t count, struct err *e);
