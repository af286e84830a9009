/* The worktrees in which people work on tasks by hand: worktrees/<project>-NNN-slug. */
#pragma once

#include "git/worktree.h"
#include "store/agent.h"
#include "store/task.h"

struct task_worktree {
	const struct worktree *git;
	const char *name;
	struct task *task; /* NULL if it is gone */
};

typedef VEC(struct task_worktree) task_worktree_list;

const char *worktree_name(struct arena *a, const struct task_file *file);
/* As git spells it, with no link in it. */
const char *worktree_path(const struct workspace *ws, const char *name);
/* A clone can bring a link in the place of worktrees/. */
bool worktrees_require_inside(const struct workspace *ws, struct err *e);

bool worktrees_of_tasks(const struct workspace *ws, const struct repo *repo,
			task_worktree_list *worktrees, struct err *e);
/* That of `t`, or if that is NULL the one that holds `cwd`. */
bool worktree_choose(const struct workspace *ws, const struct repo *repo, const struct task *t,
		     const char *cwd, struct task_worktree *chosen, struct err *e);

/* On the task's branch, which starts at trunk if it is new. One that is there is left alone. */
bool worktree_add(struct workspace *ws, const struct repo *repo, const struct task *t,
		  const char **branch, bool *existed, struct err *e);
/* The same, for a caller that holds the task's lock. */
bool worktree_add_locked(struct workspace *ws, const struct repo *repo, const struct task *t,
			 const char **branch, bool *existed, struct err *e);
/* The branch stays. `saved` is as for discard. */
bool worktree_remove(struct workspace *ws, const struct repo *repo, const struct task_worktree *w,
		     const char *cwd, strv *saved, struct err *e);
/* Why it is no longer needed, or NULL. `into`, if given, stands for trunk. */
bool worktree_is_spent(const struct workspace *ws, const struct repo *repo,
		       const struct task_worktree *w, const char *into, const char **why,
		       struct err *e);
