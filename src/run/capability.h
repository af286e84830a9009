/* What a runtime can do, and whether that is enough for a task's checks. */
#pragma once

#include "run/launch.h"

/* The names of what it has, such as resume. */
strv capabilities_of(const struct adapter *adapter, enum grant grant);
/* Refuses a launch in which the agent could not run one of `checks`. */
bool capabilities_require(const struct launch *launch, const strv *checks, struct err *e);
/* Refuses a CLI whose own sandbox cannot start inside dacli's. capabilities_require asks too. */
bool capabilities_fit_sandbox(const struct launch *launch, struct err *e);
