/* Reading branches and other refs. Moving a branch is in git/advance.h. */
#pragma once

#include "git/repo.h"

/* The start of the name of every branch that dacli makes for a task. */
#define TASK_BRANCHES "dacli/"

struct branch {
	const char *name;
	const char *commit, *tree; /* NULL if it does not exist */
	const char *worktree;	   /* where it is checked out, or NULL */
};

const char *branch_ref(struct arena *a, const char *name);
/* Whether git would accept `name` for a branch. */
bool branch_name_is_valid(const char *name);
/* The same as a usage error. NULL passes. */
bool branch_name_check(const char *name, struct err *e);

/* *name is NULL if HEAD is detached. */
bool branch_current(const struct repo *repo, const char **name, struct err *e);
/* False before the first commit. */
bool branches_exist(const struct repo *repo, bool *any, struct err *e);
/* The names that start with TASK_BRANCHES, sorted. */
bool branches_of_tasks(const struct repo *repo, strv *names, struct err *e);
/* Here or on any remote, as "<remote>/<name>". Sets its name and commit, or neither. */
bool branch_newest_copy(const struct repo *repo, const char *name, struct branch *copy,
			struct err *e);

/* Fills in each of a NULL-terminated array from its name. An alias becomes its target. */
bool branches_read(const struct repo *repo, struct branch *const *branches, struct err *e);
#define BRANCHES(...) ((struct branch *const[]){__VA_ARGS__, NULL})

/*
 * Trunk is `configured` if given; else origin's default branch, main, master, trunk, develop or
 * the current branch, whichever exists first. ERR_NOT_FOUND if none does.
 */
bool trunk_find(const struct repo *repo, const char *configured, struct branch *trunk,
		struct err *e);

/* Also reads `other`, which may be NULL, with the same call. */
bool trunk_find_with(const struct repo *repo, const char *configured, struct branch *trunk,
		     struct branch *other, struct err *e);

/* Points `ref`, which nothing has checked out, at `commit`. */
bool ref_set(const struct repo *repo, const char *ref, const char *commit, struct err *e);
/* Deletes the branch if it is still where `branch` saw it. */
bool branch_delete(const struct repo *repo, const struct branch *branch, struct err *e);
