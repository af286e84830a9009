/* Committing in a person's checkout. A crash leaves no lock, and a refusal stages nothing. */
#pragma once

#include "git/branch.h"
#include "git/objects.h"

/* `repo` was opened in the checkout. These are the paths that a commit would change. */
bool staging_paths(const struct repo *repo, bool adds, strv *paths, struct err *e);
/* Commits on top of `branch`, which is checked out there. `draft` has the message and author. */
bool staging_commit(const struct repo *repo, const struct branch *branch, bool adds,
		    struct commit_draft *draft, const char **commit, struct err *e);
