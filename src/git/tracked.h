/* What the operator's index holds. */
#pragma once

#include "git/repo.h"

/* Whether it holds `name`, which lies in `dir`, or anything below that. */
bool git_tracks(const struct repo *repo, const char *dir, const char *name, bool *tracked,
		struct err *e);
/* The first link that it, or a submodule's, holds at or below `name`; or NULL. */
bool git_tracked_link(const struct repo *repo, const char *dir, const char *name, const char **link,
		      struct err *e);
