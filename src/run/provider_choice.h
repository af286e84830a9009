/* Where a run would talk to another provider than the user's own CLI does, and not fail. */
#pragma once

#include "run/launch.h"

/* Refuses such a launch, where it was asked for. `root` holds the repository's own settings. */
bool provider_require_choice(const char *root, const struct launch *launch, struct err *e);
/* The same on the machine that runs it, which may have other variables and logins. */
bool provider_require_at_station(const struct launch *launch, struct err *e);
