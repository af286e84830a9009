/* Adding and removing executors. */
#pragma once

#include "run/executor.h"

/* Whatever is set replaces the preset's value. */
struct executor_draft {
	const char *name, *preset, *program, *cache;
	strv command, options, hosts, env;
	bool through_shell, tracked_only;
};

bool executor_add(struct workspace *ws, const struct actor *actor,
		  const struct executor_draft *draft, struct executor *added, struct err *e);
bool executor_remove(struct workspace *ws, const char *name, struct err *e);
