/* Which changes may go on a task's branch. */
#pragma once

#include "git/objects.h"

#define OUTSIDE_CLAIM "outside the claim"

/* Lists, each with its reason, the changes outside `claims` and the links that lead outside. */
bool fence_violations(const struct repo *repo, const file_change_list *changes, const strv *claims,
		      strv *violations, struct err *e);
/* Whether a link at `path` to `target` stays among the repository's own files. */
bool link_stays_inside(struct arena *a, const char *path, const char *target);
