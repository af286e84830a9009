/* Where a run would talk to another provider than the user's own CLI does, and not fail. */
#pragma once

#include "run/launch.h"

/* Refuses a CLI that would be left to its maker's free model. For the machine that runs it. */
bool provider_require_choice(const struct launch *launch, struct err *e);
/* Warns of each exported variable that chooses a provider and is not in `env`, a run's. */
void provider_warn_of_exports(const struct workspace *ws, const struct adapter *adapter,
			      const strv *env);
