/* Telling, without starting git, that no branch or tag has moved. */
#pragma once

#include <stdint.h>

#include "base/arena.h"

/* A stamp (see base/stamp.h) of all the refs of the repository that `dir` is in. */
uint64_t refs_stamp(struct arena *a, const char *dir);
