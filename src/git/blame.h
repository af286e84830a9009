/* The commit that wrote each line of a file. */
#pragma once

#include "git/repo.h"

struct blame {
	const char *commit; /* whose file it is; NULL for the one in the checkout */
	strv lines;	    /* a commit for each, or "" if it is not committed */
};

/*
 * Fills in `blame->lines`. `file` is relative to `cwd`, and ERR_NOT_FOUND unless git tracks it.
 * `known` is the same file's blame at any other commit, or at none: it spares git that history.
 */
bool git_blame(const struct repo *repo, const char *cwd, const char *file,
	       const struct blame *known, struct blame *blame, struct err *e);
/* A text that changes with whatever could change the blame of a commit; NULL if none can. */
bool git_blame_basis(const struct repo *repo, const char **basis, struct err *e);
