/* Saving what a writer left in its checkout, however its run ended. */
#pragma once

#include "git/refs.h"
#include "run/slot.h"

#define RUN_REFS OWN_REFS "/runs"

struct kept_work {
	const char *left_out; /* what is not in the snapshot, or NULL */
	size_t files;	      /* how many it changed; if none, nothing below is set */
	const char *commit;   /* of the snapshot */
	const char *ref;      /* holds that commit for good */
	const char *refusal;  /* why it is not on the task's branch too; NULL if it is */
	bool broke_fence;     /* or held a secret: either way, the agent can put it right */
};

/* A snapshot that is stored and not yet judged. */
struct harvest {
	const char *tree;
	file_change_list changes;
	const char *purged; /* the paths that held a secret, or NULL */
	strv left_out;
	int aside; /* see aside_kinds */
};

/* Why `branch` may not take an agent's work now, or NULL. */
const char *keep_obstacle(const struct repo *repo, const struct branch *branch);
/* The half that needs the files, and the half that needs the workspace. */
bool keep_take(const struct slot *slot, const struct lease *lease, struct harvest *harvest,
	       struct err *e);
bool keep_harvest(const struct slot *slot, const struct lease *lease, const struct harvest *harvest,
		  struct kept_work *kept, struct err *e);
/* Both. */
bool keep_work(const struct slot *slot, const struct lease *lease, struct kept_work *kept,
	       struct err *e);
/* Adds `change` and `saved` to a run's outcome. */
void kept_work_describe(const struct kept_work *kept, struct doc *outcome);
