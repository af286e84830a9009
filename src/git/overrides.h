/* What git must do differently from the operator's config when it works on an agent's tree. */
#pragma once

#include "git/repo.h"

/* Appends the -c options. */
bool overrides_add(struct repo *repo, strv *args, struct err *e);
/* The same repository for a task's worktree, with the operator's settings but for filters. */
bool overrides_for_worktree(const struct repo *repo, struct repo *guarded, struct err *e);
/* Whether the config defines a filter, without which no attribute can apply one. */
bool overrides_have_filters(struct repo *repo, bool *have, struct err *e);
