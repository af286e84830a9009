/* One run of one agent, from admission to the saved snapshot and the outcome. */
#pragma once

#include "run/control.h"
#include "run/keep.h"
#include "run/launch.h"
#include "run/runner.h"
#include "run/stream.h"
#include "run/whereabouts.h"
#include "sandbox/sandbox.h"
#include "store/lineage.h"

/* The identity that is launched. It may serve several runs on its task. */
struct worker {
	struct actor actor;
	const char *token;
	bool registered;
	strv runs;	      /* so far; each may hold messages that it has not been given */
	struct lineage shown; /* of the prompt that was prepared last */
};

struct worker worker_new(const struct launch *launch, const struct task *t);

/*
 * Keeps a run alive after run_execute, with its claim, until a retry has started or the caller
 * releases it. So a run that waits to be retried can still be seen, awaited and killed.
 */
struct run_hold {
	const char *run; /* NULL until one has started */
	int lock;
	struct control control;
	bool concluded; /* its lease is all that is left of it in the slot */
};

bool run_hold_release(struct run_hold *hold, struct runner *runner, struct err *e);

struct run_request {
	struct runner *runner;
	const struct launch *launch;
	struct worker *worker;
	struct task *task;
	struct branch trunk, branch;
	const char *base; /* the commit to start from; NULL for an empty checkout */
	strv claims, checks;
	const char *setup; /* the project's command, or NULL */
	int timeout_s;
	struct spending spent;
	int turn, max_turns;	 /* 0 outside the engine */
	const char *phase;	 /* what progress calls this run */
	strv quoted;		 /* the runs whose words the correction may hold */
	const char *correction;	 /* why the work so far was not accepted, or NULL */
	struct session *session; /* to resume, and to leave for the next turn; or NULL */
	struct run_hold *hold;	 /* optional */
};

enum run_outcome {
	RUN_OK,
	RUN_PARTIAL, /* it failed, but left something */
	RUN_FAILED,
	RUN_STALLED, /* a limit ended it */
	RUN_INTERRUPTED,
	RUN_KILLED,
};

extern const char *const run_outcome_names[];

/* Why the supervisor chose to end a run, as opposed to a timer or a signal. */
enum stop_cause {
	STOP_NONE,
	STOP_BUDGET,
	STOP_PROVIDER, /* the vendor's own retries would not help */
	STOP_KILLED,   /* someone asked for it */
};

struct run_result {
	const char *id;
	enum run_outcome outcome;
	const char *reason; /* NULL when it is RUN_OK */
	struct sandbox_result exit;
	enum stop_cause stop;	       /* with ENDED_BY_REQUEST */
	enum provider_failure failure; /* if that is what ended it */
	struct stream stream;
	struct kept_work kept;
	size_t events;
	const char *blocker;	  /* what the agent says stops it, or NULL */
	const char *review;	  /* the verdict of a structured review, or NULL */
	const char *review_text;  /* its summary and findings */
	const char *blocked_file; /* see station_blocker */
	bool resumed;

	/* Of a run on an executor. */
	struct whereabouts where;
	struct harvest harvest;
	bool lost; /* its node went away, so it is worth another try */
};

/* Applies the gates that need no lock, and builds the exact prompt. Writes nothing. */
bool run_prepare(const struct run_request *request, struct str *prompt, struct err *e);
/* Applies the gates that depend on the live runs. run_execute does so again, under a lock. */
bool run_fits(const struct run_request *request, struct err *e);
/* Fails only if the run could not be held; what the agent made of it is in `result`. */
bool run_execute(const struct run_request *request, struct run_result *result, struct err *e);
