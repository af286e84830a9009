/* The name of a task's branch. No two tasks have the same, even if one of them has been removed. */
#pragma once

#include "store/task_query.h"

/* dacli/NNN-slug, or dacli/<project>/NNN-slug when an older task has, or had, that. */
bool task_branch_name(const struct workspace *ws, const struct task *t, const char **name,
		      struct err *e);
/* Whether that is its name. Far quicker than task_branch_name for the many whose it is not. */
bool task_owns_branch(const struct workspace *ws, const struct task *t, const char *branch,
		      bool *owns, struct err *e);
/*
 * For tasks that `txn` removes: stages a record of each name that would otherwise pass to another
 * task, with the branch. `doomed` is one task, or with a NULL name a whole project.
 */
bool task_branches_retire(struct txn *txn, const struct task_file *doomed, struct err *e);
