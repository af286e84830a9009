/* What the operator's index holds. Names match in any case, as they do on some file systems. */
#pragma once

#include "git/objects.h"

/* Each entry at or below `name`, which lies in `dir`, as an addition. Only its mode is known. */
bool git_tracked(const struct repo *repo, const char *dir, const char *name,
		 file_change_list *entries, struct err *e);
/* Whether it has exactly that file, which is given in full. False too if git cannot say. */
bool git_tracks(const struct repo *repo, const char *file);
