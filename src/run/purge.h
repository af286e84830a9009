/*
 * Taking secrets out of a checkout before git stores it. Afterwards would be too late: an object
 * stays in the repository, where every later run can read it.
 */
#pragma once

#include "base/secrets.h"
#include "git/checkout.h"

/*
 * Redacts the bytes, names and link targets of what a snapshot would store, and adds those paths,
 * as they now are, to `purged`. `touched` is what checkout_scrub found.
 */
bool purge_secrets(const struct checkout *c, const struct touched *touched,
		   const struct secrets *secrets, strv *purged, struct err *e);
