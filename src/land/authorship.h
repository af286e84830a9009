/* Who wrote what, according to git. */
#pragma once

#include "base/datum.h"
#include "store/workspace.h"

/* Each fills in the object `described`. `file` is relative to `cwd`. */
bool authorship_blame(const struct workspace *ws, const char *cwd, const char *file,
		      struct datum *described, struct err *e);
bool authorship_contributions(const struct workspace *ws, struct datum *described, struct err *e);
