/* Rebasing without a checkout. It makes commits, and moves no ref. */
#pragma once

#include "git/repo.h"

/*
 * Makes anew, on top of `onto`, each commit on the first-parent line of `tip` that `onto` lacks. A
 * merge stays one, and a change that is already there is dropped. With conflicts, ignore *rebased.
 */
bool git_rebase(const struct repo *repo, const char *tip, const char *onto, const char **rebased,
		strv *conflicts, struct err *e);
