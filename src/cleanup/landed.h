/* Whether trunk has the work of many commits, asking git once for all that its history can tell. */
#pragma once

#include "base/map.h"
#include "git/branch.h"
#include "git/refs.h"
#include "store/workspace.h"

struct landed {
	const struct workspace *ws;
	const struct repo *repo;
	const struct branch *trunk;
	const ref_list *refs; /* with those under refs/dacli/ */
	struct map commits;   /* a set; it has no arena until history has been read */
	struct map runs;      /* those that its commits name */
};

/* For one of `refs` that is in trunk's history, or of a run that trunk names, or a landed tip. */
bool landed_knows(struct landed *landed, const char *commit, bool *has, struct err *e);
/* Failing that, tries a merge, which leaves nothing in the repository. */
bool landed_has_branch(struct landed *landed, const struct ref *branch, bool *has, struct err *e);
