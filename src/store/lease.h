/*
 * A lease says which run is using a checkout, and where its work belongs. It is what a live run's
 * claims are read from, and all that is needed to keep the work of a run whose supervisor died.
 */
#pragma once

#include "git/branch.h"
#include "store/workspace.h"

/* Where the attempts of a race have their branches. */
#define ATTEMPT_BRANCHES TASK_BRANCHES "attempts/"

struct lease {
	const char *run;
	const char *task, *title; /* its name, and the subject of its commits */
	const char *message;	  /* stands for the title in a commit, or NULL; not stored */
	const char *task_id;
	const char *agent, *role, *runtime, *model;
	const char *executor; /* NULL unless the work is on another machine, and not in the slot */
	const char *branch;   /* NULL for a reader */
	const char *tip;      /* where the branch was, or NULL if it did not exist */
	const char *base;     /* the commit that the checkout began at */
	strv claims;
	const char *slot;	/* the folder that it was read from */
	const char *parent_run; /* the run whose agent spawned this one, or NULL */
	strv ancestors;		/* the runs above it, the topmost first */
	int depth;		/* how many runs are above it */
	int budget;		/* in output tokens, for it and its descendants; 0 for none */
};

bool lease_write(struct arena *a, const char *checkout_dir, const struct lease *lease,
		 struct err *e);
/* lease->run is NULL if there is none. */
bool lease_read(struct arena *a, const char *checkout_dir, struct lease *lease, struct err *e);
bool lease_remove(struct arena *a, const char *checkout_dir, struct err *e);

/* The reusable checkouts, which are worktrees/_<n>. */
const char *slot_dir(const struct workspace *ws, const char *name);
const char *slot_lock_name(struct arena *a, const char *name);
bool slot_names(const struct workspace *ws, strv *names, struct err *e);

/* The name of the lock that a run's supervisor holds. A run is alive exactly while it is held. */
const char *run_lock_name(struct arena *a, const char *run);
bool run_is_live(const struct workspace *ws, const char *run);

typedef VEC(struct lease) lease_list;

/* Those of the runs that are alive. */
bool leases_live(const struct workspace *ws, lease_list *leases, struct err *e);
/* With those of runs whose supervisor died. */
bool leases_all(const struct workspace *ws, lease_list *leases, struct err *e);
/* NULL if it is not among them. */
const struct lease *lease_of_run(const lease_list *leases, const char *run);
