/* The work on a task: where it belongs in git, and who is doing it now. */
#pragma once

#include "store/task.h"

/* dacli/NNN-slug, or dacli/<project>/NNN-slug when an older task elsewhere has the same name. */
bool task_branch_name(const struct workspace *ws, const struct task *t, const char **name,
		      struct err *e);

/* One writer at a time works on a task. ERR_REFUSED if another does. */
bool task_lock(const struct workspace *ws, const struct task *t, int *lock, struct err *e);
bool task_is_locked(const struct workspace *ws, const struct task *t);
bool task_id_is_locked(const struct workspace *ws, const char *id);
