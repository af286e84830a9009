/* Storing what was done in a checkout. Nothing may be running in it. */
#pragma once

#include "git/checkout.h"

/* Comes before the others. Lists what changed since the reset. */
bool checkout_scrub(const struct checkout *c, struct touched *touched, struct err *e);
/* The paths that a snapshot would store anew, or drop. */
bool checkout_unsaved(const struct checkout *c, strv *paths, struct err *e);

struct snapshot {
	const char *tree;
	file_change_list changes;
	strv left_out; /* for a person: what git cannot store, and what was withheld */
};

/* Stores the files that are not ignored, apart from what the checkout was given to start with. */
bool checkout_snapshot(const struct checkout *c, const char *base, struct snapshot *snapshot,
		       struct err *e);
/* Takes `changes` back out of the snapshot's tree. Its lists are left to the caller. */
bool checkout_withhold(const struct checkout *c, const file_change_list *changes,
		       struct snapshot *snapshot, struct err *e);
/* Counts what was done since the reset as given, and puts a .git back that can be trusted. */
bool checkout_adopt(const struct checkout *c, const struct checkout_state *state, struct err *e);
