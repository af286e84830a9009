/* What work on a project's tasks has left behind, and whether each thing may go. */
#pragma once

#include "base/map.h"
#include "git/refs.h"
#include "land/worktrees.h"
#include "store/lease.h"
#include "store/project.h"
#include "store/run_query.h"
#include "store/task_query.h"

enum remnant_kind {
	REMNANT_WORKTREE,
	REMNANT_BRANCH,
	REMNANT_REF,
	REMNANT_SLOT,
	REMNANT_ARTIFACT,
};

extern const char *const remnant_kind_names[];

/* Of the things that are kept, those that do not fit their task. */
enum misfit {
	MISFIT_NONE,
	MISFIT_NO_TASK,
	MISFIT_UNCOMMITTED,
	/* From here on, the task is done and its work may not be on trunk. */
	MISFIT_UNLANDED,
	MISFIT_OPEN_PULL_REQUEST,
	MISFIT_UNKNOWN_PULL_REQUEST,
};

struct remnant {
	enum remnant_kind kind;
	const char *name;  /* a file's is relative to .dacli */
	const char *state; /* its commit, or an artifact's identity; NULL for a slot */
	const struct task_summary *task; /* or NULL */
	const struct worktree *worktree; /* itself, or the one that has the branch; or NULL */
	bool is_removable;
	const char *reason;
	enum misfit misfit;
};

struct inventory {
	struct workspace *ws;
	const struct project *project;
	const char *cwd;
	bool only_tasks; /* their branches and worktrees, and none of what the engine keeps for
			    itself */

	struct repo repo;
	struct branch trunk;
	task_summary_list tasks; /* the census of every project */
	lease_list leases;	 /* with those of dead supervisors */
	run_summary_list runs;	 /* none with `only_tasks` */
	struct map tasks_by_id;
	VEC(struct remnant) remnants;
	const char *github_trouble; /* why pull requests could not be read, or NULL */
};

/* Fills in all that follows `only_tasks`. It writes nothing. */
bool inventory_take(struct inventory *inv, struct err *e);

/* Each sets the verdict, and returns true. */
bool remnant_keep(struct remnant *r, const char *reason);
bool remnant_release(struct remnant *r, const char *reason);
/* Why what belongs to the task must stay, or NULL. */
const char *inventory_task_holds(const struct inventory *inv, const struct task_summary *t);
/* As pulls_find. NULL if the project is not linked, or GitHub cannot be read. */
const struct map *inventory_read_pulls(struct inventory *inv, const strv *branches);
const char *summary_ref(struct arena *a, const struct task_summary *t);

/* The parts of inventory_take. */
bool inventory_add_git(struct inventory *inv, struct err *e);
bool inventory_add_slots(struct inventory *inv, struct err *e);
bool inventory_add_artifacts(struct inventory *inv, const char *run, const struct task_summary *t,
			     struct err *e);
