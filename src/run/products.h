/* What a compiler left in a checkout. Agents are told to run the checks, so most leave some. */
#pragma once

#include "git/snapshot.h"

/* Takes each new compiled file or build folder out of the snapshot, unless it is one of `claims`.
 */
bool products_withhold(const struct checkout *c, const char *base, const strv *claims,
		       struct snapshot *snapshot, struct err *e);
