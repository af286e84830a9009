/* Which provider a CLI's layers of JSON settings choose. */
#pragma once

#include "run/launch.h"

/* Whether this value of a switch leaves the CLI with its usual provider. `value` may be NULL. */
bool provider_is_usual(const struct adapter *adapter, const char *value);
/* Whether the machine's administrator sets what `keys` lead to, which holds in a run too. */
bool provider_is_managed(const struct adapter *adapter, const char *const *keys);
/* The key by which a file that a run does not read chooses another provider, or NULL. */
const char *provider_unread_choice(const char *root, const struct launch *launch,
				   const char **file);
