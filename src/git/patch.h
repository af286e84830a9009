/* A commit's change as a person would read it. */
#pragma once

#include "git/repo.h"

/* The whole lines in its first `limit` bytes, however large it is. Runs no diff driver. */
bool git_patch(const struct repo *repo, const char *commit, size_t limit, struct str *patch,
	       bool *cut, struct err *e);
