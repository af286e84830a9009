/* What the operator may be in the middle of. *operation is its name, or NULL. */
#pragma once

#include "git/repo.h"

/* A merge, pick, revert or `git am` in that worktree, whose own git directory is `own_dir`. */
bool operation_in(const struct repo *repo, const char *worktree, const char *own_dir,
		  const char **operation, struct err *e);
/* A rebase of `ref`, in any worktree. HEAD is detached meanwhile. */
bool operation_rebasing(const struct repo *repo, const char *ref, const char **operation,
			struct err *e);
