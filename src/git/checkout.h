/*
 * A private, reusable checkout. Whatever runs in it gets a throwaway .git of its own. dacli never
 * reads that one: it uses the repository's git directory, and an index kept outside the tree.
 */
#pragma once

#include "git/branch.h"
#include "git/objects.h"
#include "git/scrub.h"

struct checkout {
	struct repo *repo;
	const char *dir;  /* holds the tree and dacli's own files for it */
	const char *tree; /* the files */
};

struct checkout checkout_at(struct repo *repo, const char *dir);

/* What the checkout should hold, and what its own git should say about it. */
struct checkout_state {
	const char *commit; /* NULL for an empty checkout */
	const char *branch;
	const struct branch *trunk; /* also given a ref, so that `git diff main` works */
	struct person user;
};

/* Makes the files exactly those of the commit, rewriting only what differs or was touched. */
bool checkout_reset(const struct checkout *c, const struct checkout_state *state, struct err *e);
/*
 * Has the checkout's own git take these files for unchanged. Only straight after a reset, while
 * its .git can still be trusted.
 */
bool checkout_shield(const struct checkout *c, const char *const *pathspecs, struct err *e);
/* Comes before the two below, once nothing is running. Lists what changed since the reset. */
bool checkout_scrub(const struct checkout *c, struct touched *touched, struct err *e);
/* The paths that a snapshot would store anew, or drop. */
bool checkout_unsaved(const struct checkout *c, strv *paths, struct err *e);
/*
 * Stores the files that are not ignored as a tree.
 * `*left_out` says which files git cannot store, or NULL.
 */
bool checkout_snapshot(const struct checkout *c, const char **tree, const char **left_out,
		       struct err *e);
/* The object stores that the checkout's own git reads. */
strv checkout_object_dirs(const struct checkout *c);
