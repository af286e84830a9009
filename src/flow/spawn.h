/* `spawn`: one run in the foreground, with no check and no landing. */
#pragma once

#include "run/run.h"

/* The caller fills in the runner's workspace, caller and handler. Fails unless the run went well.
 */
bool spawn(struct runner *runner, struct task *t, const struct launch_options *options,
	   struct datum *described, struct err *e);
