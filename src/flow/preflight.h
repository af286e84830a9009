/* Everything that would refuse a launch, found without launching. */
#pragma once

#include "run/launch.h"

/* `t` may be NULL. An ERR_REFUSED if `described` lists any problem. */
bool preflight(const struct workspace *ws, const struct actor *caller,
	       const struct launch_options *options, const struct task *t, struct datum *described,
	       struct err *e);
