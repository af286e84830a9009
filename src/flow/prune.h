/* Thinning out the records of past runs. */
#pragma once

#include "base/datum.h"
#include "store/workspace.h"

/* Removes all but the newest `keep`, and adds each that goes to the array `pruned`. No ref goes. */
bool runs_prune(struct workspace *ws, int keep, struct datum *pruned, struct err *e);
