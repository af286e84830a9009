/* Keeps a repository's hooks from a CLI that has no switch against loading them. */
#pragma once

#include "run/run.h"
#include "sandbox/plan.h"

/* Hides the runtime's `hook_paths` in the sandbox only, so a snapshot finds them unchanged. */
bool hooks_hide(const struct run_request *request, struct launch_plan *plan, struct err *e);
