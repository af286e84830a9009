/* What everything that runs confined work needs at hand. */
#pragma once

#include "plan/task_work.h"
#include "run/broker.h"
#include "run/slot.h"
#include "store/lease.h"
#include "store/project.h"
#include "store/task.h"

struct launch_options;

struct runner {
	struct workspace *ws;
	const struct actor *caller;
	broker_handler *serve;
	const struct lease *parent; /* of the run that the caller is in, or NULL */
	int parent_lifeline;	    /* with `parent`: see struct broker_request */
	bool ends_with_call; /* set before runner_find_parent, for a run its caller waits for */
	bool detached;
	/* Optional; called when a run has been admitted and has a record. */
	void (*on_started)(const struct runner *runner, const char *run);
	void *context;	  /* for on_started */
	const char *loop; /* the project whose token window its runs are charged to, or NULL */
	const char *into; /* the branch that stands in for trunk, or NULL */
	struct control *control;	 /* of the run under way */
	const struct executor *executor; /* where checks run; NULL for this machine */
	struct repo repo;
	bool unconfined, cooperative;
	bool untried;	  /* this machine's sandbox, since the work was meant for an executor */
	struct slot slot; /* held from runner_take_slot on */
};

/* For a caller inside a run, makes that run the parent. `request` is NULL outside the broker. */
bool runner_find_parent(struct runner *runner, const struct broker_request *request, struct err *e);
/* Opens the repository, and finds out how to confine. Writes nothing. */
bool runner_open(struct runner *runner, bool cooperative, struct err *e);
/* The same for work that may go to an executor, and then needs no sandbox here. */
bool runner_open_for(struct runner *runner, const struct launch_options *options, struct err *e);
/* The second half of that. `x` may be NULL. */
bool runner_find_confinement(struct runner *runner, const struct executor *x, bool cooperative,
			     struct err *e);
/* Comes before anything is run on this machine, as a fallback may be after all. */
bool runner_require_sandbox(const struct runner *runner, struct err *e);
/* When it returns, the work of each dead run is on its branch, whichever process put it there. */
bool salvage_dead_runs(struct workspace *ws, struct repo *repo, struct err *e);
/* From here on Ctrl-C is deferred, so that work can be kept. */
bool runner_take_slot(struct runner *runner, struct err *e);
void runner_close(struct runner *runner);
#define auto_runner CLEANUP(runner_close)

/* NULL unless a flag or the project names one. `project` may be NULL. */
const char *runner_trunk_name(const struct runner *runner, const struct project *project);
bool runner_find_trunk(const struct runner *runner, const struct project *project,
		       struct branch *trunk, struct err *e);
