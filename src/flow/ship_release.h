/* `ship --release`. */
#pragma once

#include "flow/ship.h"

/* Ships, then releases the commit that was pushed. What it can refuse, it refuses first. */
bool ship_and_release(struct runner *runner, struct shipment *s, struct datum *result,
		      struct err *e);
