/*
 * Only a checkout's files are saved, but agents set work aside in its git: they stash it or switch
 * to trunk to try the tests without it, or commit on a branch and switch back.
 */
#pragma once

#include "run/slot.h"

struct aside_terms {
	bool was_cut_short;
	bool unconfined; /* as the agent itself was */
	bool is_on_node; /* which has no record of the run */
};

bool aside_is_possible(const struct slot *slot);
/* Brings it back into the files if git can, or else into the run's record; and takes HOME away. */
bool aside_put_back(const struct slot *slot, const struct lease *lease, struct aside_terms terms,
		    struct err *e);
/* Adds a remark for each kind that is still outside the files. */
void aside_describe(const struct slot *slot, const struct lease *lease, strv *remarks);
