/* A project's setup command, which makes a clean checkout ready for an agent or a check. */
#pragma once

#include "run/check_run.h"

struct check setup_as_check(const struct workspace *ws, const char *command);
/* Resets the slot, sets it up and, if that passes, runs the check. */
bool setup_and_check(const struct runner *runner, const struct checkout_state *state,
		     const struct check *check, struct check_result *result, struct err *e);
/* The error for a failure on trunk, which no agent has caused. Returns false. */
bool setup_fails_on_trunk(const struct workspace *ws, const struct check_result *result,
			  struct err *e);
/* Resets the slot and sets it up. A failure that the task's own work may have caused only warns. */
bool setup_for_agent(const struct runner *runner, const char *command,
		     const struct checkout_state *state, struct err *e);
