/*
 * What a node keeps between runs: for each repository, its objects and some reusable slots. It is
 * laid out as a workspace, so slots and locks work as they do at home.
 */
#pragma once

#include "run/remote/mission.h"
#include "run/remote/uplink.h"

struct cache {
	struct workspace *ws;
	struct repo *repo;
	const char *dir; /* of this repository */
	int in_use;	 /* a shared lock on it */
};

/* Points `ws` and `repo` at the mission's own, below `parent`, which may be NULL. */
bool cache_open(struct cache *c, const char *parent, const struct mission *m, struct err *e);
/* Asks the coordinator for what the mission needs and the cache lacks, if there is any. */
bool cache_fill(const struct cache *c, const struct mission *m, struct uplink *u, struct err *e);
/* Holds a run's tree under RUN_REFS, for as long as an unused repository is kept. */
bool cache_keep_snapshot(const struct repo *repo, const char *run, const char *tree, struct err *e);
/* For after a failure. True if objects had gone missing; the next worker then asks for them all. */
bool cache_forget_if_damaged(const struct cache *c);
