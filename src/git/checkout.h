/*
 * A private, reusable checkout. Whatever runs in it gets a throwaway .git of its own. dacli never
 * trusts that one: it uses the repository's git directory, and an index kept outside the tree.
 */
#pragma once

#include "base/report.h"
#include "git/branch.h"
#include "git/objects.h"
#include "git/scrub.h"

struct checkout {
	struct repo *repo;
	const char *dir;  /* holds the tree and dacli's own files for it */
	const char *tree; /* the files */
	const char *index;
	const char *name; /* of a submodule: its path from the top checkout */
};

struct checkout checkout_at(struct repo *repo, const char *dir);

/* What the checkout should hold, and what its own git should say about it. */
struct checkout_state {
	const char *commit;	    /* NULL for an empty checkout */
	const char *branch;	    /* NULL for a detached HEAD */
	const struct branch *trunk; /* also given a ref, so that `git diff main` works */
	struct person user;
	struct reporter *report;
};

/*
 * Makes the files exactly those of the commit, its submodules and .worktreeinclude, rewriting only
 * what differs or was touched.
 */
bool checkout_reset(const struct checkout *c, const struct checkout_state *state, struct err *e);
/* Adds only the last two, to a tree that git has just made. */
bool checkout_furnish(const struct checkout *c, struct reporter *report, struct err *e);
/*
 * Has the checkout's own git take these files for unchanged. Only straight after a reset, while
 * its .git can still be trusted.
 */
bool checkout_shield(const struct checkout *c, const char *const *pathspecs, struct err *e);
/* Whether the index of its own git differs from the one that it was given. */
bool checkout_index_has_changed(const struct checkout *c);
/* The object stores that the checkout's own git reads. */
strv checkout_object_dirs(const struct checkout *c);
