/* The variables from which, by the user's own settings, a CLI takes its provider's key. */
#pragma once

#include "run/adapter.h"
#include "sandbox/plan.h"

/* Only those of the provider in use. None if the settings cannot be read. */
strv provider_key_names(const struct adapter *adapter);
/* Those, and the ones that fill its headers. Any of them may hold a secret. */
strv provider_variable_names(const struct adapter *adapter);
/* Passes all of them on, unless the plan sets them itself. */
void provider_keys_pass(const struct adapter *adapter, struct launch_plan *plan);
