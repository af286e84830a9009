/* The work on a task: where it belongs in git, and who is doing it now. */
#pragma once

#include "git/branch.h"
#include "plan/branch_name.h"
#include "store/lease.h"
#include "store/task.h"

/* Reads its branch; ERR_NOT_FOUND if there is none. */
bool task_require_branch(const struct workspace *ws, const struct task *t, struct branch *branch,
			 struct err *e);
/* Whether the branch has nothing left to land: see git/presence.h. */
bool trunk_has(const struct repo *repo, const struct branch *trunk, const struct branch *branch,
	       bool *has, struct err *e);
/* `*unlanded` is whether the branch holds work that the project's trunk lacks. */
bool task_branch_read(const struct workspace *ws, const struct task *t, struct branch *branch,
		      bool *unlanded, struct err *e);

/* Refuses unless the task is done, and trunk has whatever its branch holds. */
bool task_require_delivered(const struct workspace *ws, const struct task *t, struct err *e);

/* One writer at a time works on a task. ERR_REFUSED if another does. */
bool task_lock(const struct workspace *ws, const struct task *t, int *lock, struct err *e);
bool task_is_locked(const struct workspace *ws, const struct task *t);
const char *task_lock_name(const struct workspace *ws, const char *id);
bool task_id_is_locked(const struct workspace *ws, const char *id);
/* The lease of a run on the task, or NULL. */
const struct lease *task_lease(const lease_list *live, const struct task *t);
/* ERR_REFUSED while the engine or any run, even a reader, is on the task. */
bool task_require_idle(const struct workspace *ws, const struct task *t, struct err *e);
/* ERR_REFUSED for an aggregate, on which no agent works. */
bool task_require_workable(const struct task *t, struct err *e);
