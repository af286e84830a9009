/* Whether an agent can act on the outside world without passing one of dacli's gates. */
#pragma once

#include "run/adapter.h"

/* What to tell the operator of this runtime; NULL if its arguments grant no such tool. */
const char *outward_warning(const struct workspace *ws, const struct adapter *adapter,
			    enum grant grant);
