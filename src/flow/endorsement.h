/* A reviewer's proposal to accept a task, bound to what it saw, and the owner's use of it. */
#pragma once

#include "flow/delivery.h"
#include "run/caller_shell.h"

/* For a reader inside a run. `verify` runs in that run's sandbox, and must pass. */
bool endorsement_propose(struct runner *runner, const struct caller_shell *shell,
			 const struct task *t, const char *verify, struct datum *described,
			 struct err *e);
/* Accepts the task as `how` says, unless anything that the proposal is bound to has changed. */
bool endorsement_apply(struct runner *runner, struct delivery *how, struct task *t, const char *id,
		       struct datum *result, struct err *e);
