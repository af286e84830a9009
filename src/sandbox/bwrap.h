/* The bubblewrap back end. */
#pragma once

#include "base/err.h"
#include "sandbox/plan.h"

/* Appends the command line that applies `plan` to whatever command follows it. */
bool bwrap_prefix(const struct launch_plan *plan, strv *argv, struct err *e);
