/*
 * A launch contract: all that decides how an agent is started, the task aside. Its fingerprint
 * ties a launch to the preflight that approved it.
 */
#pragma once

#include "run/launch.h"

/* Changes with the runtime's file and with the installed binary. */
const char *contract_installation(const struct launch *launch);
const char *contract_fingerprint(const struct launch *launch);
/* Adds the terms and their fingerprint. */
void contract_describe(const struct launch *launch, struct datum *described);
/* Refuses a launch that was given a fingerprint other than its own. */
bool contract_require(const struct launch *launch, struct err *e);
