/* Looking at a repository without starting git, for commands that must be quick. */
#pragma once

#include <stdint.h>

#include "base/arena.h"

/* The git directory, with the index, of the checkout that `dir` is in; or NULL. */
const char *git_own_dir_around(struct arena *a, const char *dir);
/* The one that all of that repository's worktrees share. */
const char *git_dir_around(struct arena *a, const char *dir);
/* A stamp (see base/stamp.h) of all the refs of the repository that `dir` is in. */
uint64_t refs_stamp(struct arena *a, const char *dir);
