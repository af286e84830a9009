/* Where a run would talk to another provider than the user's own CLI does, and not fail. */
#pragma once

#include "run/launch.h"

/* Refuses such a launch. For the machine that runs it. */
bool provider_require_choice(const struct launch *launch, struct err *e);
