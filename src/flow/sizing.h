/* What past runs say about a launch, before it is made. Nothing here writes. */
#pragma once

#include "run/launch.h"
#include "store/task.h"

/* `spawn --advise`: the likely cost, whether --max-tokens can hold, and the claims. */
bool sizing_describe(const struct workspace *ws, const struct actor *caller, const struct task *t,
		     const struct launch_options *options, struct datum *described, struct err *e);
/* Warns if such a task has usually needed more than --max-tokens allows. */
void sizing_warn(const struct workspace *ws, const struct task *t, const struct launch *launch);
