/* Adding the workspace, as it is now, to its record branch: see plan/record_branch.h. */
#pragma once

#include "base/secrets.h"
#include "git/branch.h"
#include "git/objects.h"
#include "store/workspace.h"

/* Refuses a branch that holds anything but a workspace, or is checked out. Writes nothing. */
bool record_commit_vet(const struct repo *repo, const char *name, struct err *e);
/*
 * Touches no index or checkout. `*commit` is NULL if the branch already had all of it. Refuses a
 * file with one of `secrets` before git has stored any.
 */
bool record_commit(struct workspace *ws, const struct repo *repo, const char *name,
		   struct secrets *secrets, struct person author, const char **commit,
		   struct err *e);
