/*
 * Only a checkout's files are saved, but agents set work aside in its git: they stash it or switch
 * to trunk to try the tests without it, or commit on a branch and switch back.
 */
#pragma once

#include "run/slot.h"

enum {
	ASIDE_PATCH_MAX_BYTES = 64 * 1024 * 1024
};

enum aside_kind {
	ASIDE_STASHED = 1 << 0,
	ASIDE_STRANDED = 1 << 1, /* commits that HEAD does not reach */
	ASIDE_IGNORED = 1 << 2,
	ASIDE_ANY = (1 << 3) - 1,
};

struct aside_terms {
	bool was_cut_short;
	bool unconfined; /* as the agent itself was */
};

bool aside_is_possible(const struct slot *slot);
/* Brings it back into the files if git can, or else into `patch`; and takes HOME away. */
bool aside_put_back(const struct slot *slot, const struct lease *lease, struct aside_terms terms,
		    struct str *patch, struct err *e);
/* The kinds that are still outside the files. */
int aside_kinds(const struct slot *slot);

/* These two need the run's record, which a node lacks. */
void aside_keep(const struct workspace *ws, const char *run, struct str patch);
strv aside_remarks(const struct workspace *ws, const char *run, int kinds);
