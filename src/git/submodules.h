/* A checkout's submodules. Each is a checkout of its own, made from the operator's clone of it. */
#pragma once

#include "git/checkout.h"

struct submodule {
	const char *path; /* in its parent */
	const char *commit;
	struct checkout checkout; /* whose repo is NULL if there is nothing to fill it from */
};

typedef VEC(struct submodule) submodule_list;

/* Those in the checkout's index. Says once why one stays empty. */
bool submodules_find(const struct checkout *c, struct reporter *report, submodule_list *found,
		     struct err *e);
/* The paths of those in `commit` that a checkout would be filled with. */
bool submodules_fillable(struct repo *repo, const char *commit, strv *paths, struct err *e);
/* Fills those that can be, nested ones too, and records them all. */
bool submodules_fill(const struct checkout *c, const submodule_list *found,
		     const struct checkout_state *parent, struct err *e);
/* What was recorded, at every depth, parents first. Leaves out one whose folder is gone. */
bool submodules_recall(const struct checkout *c, submodule_list *all, struct err *e);
struct checkout_state submodule_state(const struct submodule *s,
				      const struct checkout_state *parent);
