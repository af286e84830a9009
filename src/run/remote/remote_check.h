/* A check on the runner's executor. */
#pragma once

#include "run/check_run.h"

/* As setup_and_check. A check whose node is lost has no verdict, and is run again. */
bool remote_check(const struct runner *runner, const struct checkout_state *state,
		  const struct check *check, struct check_result *result, struct err *e);
