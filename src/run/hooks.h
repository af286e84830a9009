/* Keeps a repository's hooks from a CLI that has no switch against loading them. */
#pragma once

#include "run/order.h"
#include "sandbox/plan.h"

/* Hides the runtime's `hook_paths` in the sandbox only, so a snapshot finds them unchanged. */
bool hooks_hide(const struct runner *runner, const struct order *order, struct launch_plan *plan,
		struct err *e);
