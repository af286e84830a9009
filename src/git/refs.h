/* Refs in bulk, with one git however many there are. */
#pragma once

#include "git/repo.h"

/* Where dacli saves work that no branch holds. */
#define OWN_REFS "refs/dacli"

struct ref {
	const char *name; /* in full */
	const char *commit;
	const char *worktree; /* where it is checked out, or NULL */
	long long time;	      /* of its commit, in seconds since 1970 */
};

typedef VEC(struct ref) ref_list;

/* Those at or below `prefixes`, by name. Symbolic ones are left out. */
bool refs_read(const struct repo *repo, const char *const *prefixes, ref_list *refs, struct err *e);
/* `*commit` is NULL if there is no such ref. */
bool ref_read(const struct repo *repo, const char *name, const char **commit, struct err *e);
/* Whether one of those below `prefix` is at `commit`. */
bool refs_point_at(const struct repo *repo, const char *prefix, const char *commit, bool *any,
		   struct err *e);
/* NULL unless it is a branch. */
const char *ref_branch_name(const struct ref *ref);
/* All of them if each is still where it was seen, and otherwise none. */
bool refs_delete(const struct repo *repo, const struct ref *refs, size_t count, struct err *e);
