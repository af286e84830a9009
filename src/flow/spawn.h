/* `spawn`: one run, with no check and no landing. */
#pragma once

#include "run/run.h"

/*
 * The caller fills in the runner's workspace, caller and handler. Fails unless the run went well
 * or, if it is `detached`, has started.
 */
bool spawn(struct runner *runner, struct task *t, const struct launch_options *options,
	   bool detached, struct datum *described, struct err *e);
