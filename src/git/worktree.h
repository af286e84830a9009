/*
 * Git's linked worktrees, in which people work. A state is what one held: its HEAD commit; or, if
 * it had more, "<HEAD>+<a commit of its files and index>+<the id of its ignored files>", where
 * either of the last two may be empty.
 */
#pragma once

#include "git/branch.h"
#include "git/objects.h"

enum {
	WORKTREE_MAX_UNTRACKED_MIB = 256
};

struct worktree {
	const char *path, *head;
	const char *branch; /* NULL if HEAD is detached */
	bool is_locked;
	bool is_unfinished; /* git was killed while it made it */
	bool is_broken;	    /* its folder, or the .git in it, is gone */
};

typedef VEC(struct worktree) worktree_list;

/* Without the main checkout. */
bool worktrees_read(const struct repo *repo, worktree_list *worktrees, struct err *e);
/* NULL if git has none at `path`. */
bool worktree_find(const struct repo *repo, const char *path, const struct worktree **found,
		   struct err *e);
/* What `git status` would list. Writes nothing. */
bool worktree_dirty_paths(const struct repo *repo, const struct worktree *w, strv *paths,
			  struct err *e);

/* ERR_REFUSED if it is locked, or holds something that worktree_save cannot. Writes nothing. */
bool worktree_require_removable(const struct repo *repo, const struct worktree *w, struct err *e);

struct worktree_copy {
	const char *state;
	const char *commit;	    /* must be kept reachable, unless it is NULL */
	const char *ignored_folder; /* or NULL */
};

/* Stores every file: the ignored ones outside git's objects. */
bool worktree_save(const struct repo *repo, const struct worktree *w, struct person author,
		   struct worktree_copy *copy, struct err *e);
bool worktree_state_has_files(const char *state);
/* Even one that is locked. */
bool worktree_delete(const struct repo *repo, const struct worktree *w, struct err *e);
/* On `branch` if that is where the state has it, and free; otherwise with a detached HEAD. */
bool worktree_restore(const struct repo *repo, const char *path, const char *branch,
		      const char *state, struct err *e);
