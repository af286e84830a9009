/* The engine, for one task: run, check, correct, land. */
#pragma once

#include "land/land.h"
#include "run/attempts.h"
#include "run/session.h"

struct job_options {
	struct launch_options launch;
	const char *verify; /* a check from the command line, or NULL */
	strv criteria;	    /* to add to the task's */
	bool named;    /* the user named this task, so the options are meant to be stored in it */
	int max_turns; /* 0 to judge what is there, and launch nothing */
	int attempts;  /* that race; 0 for one */
	strv runtimes; /* for them to take in rotation, if there are several */
	int turn_timeout_s; /* for turns alone, where launch.timeout_s is for checks too; or 0 */
	bool no_land;
	bool lands_locally;    /* even where the policy is pull requests */
	bool by_pr;	       /* even where it is not */
	bool merges;	       /* a pull request, once that is green */
	const char *stop_file; /* that ends a wait for GitHub, or NULL */
	const char *review;    /* the runtime or role that must approve, or "auto"; or NULL */
	bool supervised;       /* events are applied between turns, and the task must end done */
};

static inline bool job_races(const struct job_options *options)
{
	return options->attempts > 1;
}

enum job_ending {
	JOB_FAILED,
	JOB_LANDED,
	JOB_ACCEPTED, /* a reader has attested it, so there is nothing to land */
	JOB_ALREADY_DONE,
	JOB_VERIFIED,
	JOB_IN_REVIEW, /* its pull request is open */
	JOB_NEEDS_APPROVAL,
	JOB_WAITING,
	JOB_UNCHECKED,
	JOB_BLOCKED, /* the agent says that it needs a person */
	JOB_INTERRUPTED,
	JOB_STOPPED,	     /* by a refusal or an error of dacli's own */
	JOB_PROVIDER_FAILED, /* the next task would fare no better */
	JOB_PLANNED,	     /* a dry run */
};

/* How one of a race's attempts ended. Each text may be NULL. */
struct attempt {
	enum job_ending ending;
	const char *runtime, *reason, *saved, *last_run;
	enum provider_failure failure;
};

struct job {
	struct runner *runner;
	const struct job_options *options;
	bool locked;	       /* the caller already holds the task's lock */
	bool project_is_clean; /* a dry run has found no taint in the brief of one of its tasks */
	struct lane *lane;     /* to the scheduler; NULL for a job that runs alone */
	struct task task;
	struct project project;
	struct standard standard;
	const char *detected_check; /* or NULL */
	struct landing landing;
	struct forge *forge;		 /* NULL unless it lands by pull request */
	const struct pull *pull;	 /* as it was last seen, or NULL */
	bool pull_is_merged, was_merged; /* the second, before the job began */
	struct launch launch;		 /* resolved when the first agent is needed */
	struct worker worker;
	struct session session;
	struct spending spent;
	bool merged_by_hand; /* trunk had its branch before the job began */
	strv reviews;	     /* the runs of its reviewers */
	int turns;	     /* that were taken to their end, by earlier commands too */
	bool taken;	     /* it got past the gates */

	/* How it ended. */
	enum job_ending ending;
	bool has_branch;
	bool lacks_only_attesting; /* of some criteria, as it was last judged */
	const char *reason;	   /* or NULL */
	const char *output;	   /* of the check that failed last, or NULL */
	const char *commit;	   /* that landed or was verified, or NULL */
	const char *saved;	   /* a ref with work that is not on the branch, or NULL */
	VEC(struct attempt) attempts;
	strv runs;
	double cost_usd; /* where the vendor reported it */
	long long output_tokens;
	enum provider_failure failure; /* of the last run */
	bool tokens_estimated;	       /* some of those are */
};

/* Only `supervise` has readers, and it resolves the launch before anything else. */
static inline bool job_only_reads(const struct job *job)
{
	return job->launch.program && job->launch.grant == GRANT_RO;
}

void job_add_cost(struct job *job, const struct run_cost *cost);
/* Whether a loop's flags have it land where, or as, its project alone would not. */
static inline bool job_lands_apart(const struct job *job)
{
	return job->runner->into || job->options->lands_locally;
}

bool project_lands_by_pr(const struct project *project);
bool task_lands_by_pr(const struct task *t, const struct project *project);
/* Refuses where the policy is pull requests, and there is no repository to open them in. */
bool project_allows_engine(const struct project *project, bool no_land, struct err *e);
/* The caller fills in runner, options, task and project. A refusal leaves the task untouched. */
bool job_run(struct job *job, struct err *e);
/* One line of progress on how it ended, for while others are still at work. */
void job_announce(const struct job *job);
/* Adds how it ended, where the work is and what to run next. */
void job_describe(const struct job *job, struct datum *described);
