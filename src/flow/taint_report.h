/* All that an origin has reached, in the workspace and in git. */
#pragma once

#include "base/datum.h"
#include "store/workspace.h"

bool taint_report(const struct workspace *ws, const char *origin, struct datum *described,
		  struct err *e);
