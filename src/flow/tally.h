/* Keeping count of how jobs end, and making one outcome of them all. */
#pragma once

#include "flow/job.h"
#include "land/notify.h"

#define INTERRUPTED_TEXT                                                                           \
	"interrupted; the work so far is kept, and the same command goes on from it"

/* Holds no pointer, so that a lane can send it as it is. */
struct job_score {
	enum job_ending ending;
	bool reached_goal;
	struct err error;   /* with JOB_STOPPED */
	bool is_only_error; /* it has nothing else to show */
	bool has_branch;
	bool was_merged; /* on GitHub, so that the job only closed it */
	enum provider_failure failure;
	int64_t paused_ms; /* how long the runtimes that failed or refused it stay paused */
	long long output_tokens;
	bool tokens_estimated;
	double cost_usd;
};

/* Runs a job whose task and project are loaded, and adds to `described` how it ended. */
struct job_score job_run_scored(struct job *job, struct datum *described);
/* The same after loading them, and taking a slot if the runner has none. */
struct job_score job_load_and_run(struct job *job, const struct task_file *file,
				  struct datum *described);

struct tally {
	const struct workspace *ws;
	struct datum *result, *jobs;
	int64_t started_ms;
	size_t taken, landed, short_of_goal;
	long long output_tokens;
	bool tokens_estimated;
	double cost_usd;
	bool any_failed; /* as opposed to waiting for the user */
	bool halted;	 /* no more jobs should start */
	bool is_endless; /* it outlasts a failing provider, and lists only so many jobs */
	size_t unlisted;
	struct job_score last;
	struct notifier notifier;
};

/* Each job's description belongs in the array `jobs`, which this adds to `result`. */
struct tally tally_start(const struct workspace *ws, struct datum *result);
/* A new object in `jobs`, or NULL if that has enough jobs like this one. */
struct datum *tally_entry(struct tally *tally, const struct job_score *score);
void tally_add_cost(struct tally *tally, const struct job_score *score);
/* Its cost and its outcome. Also tells the project's notify command. */
void tally_add(struct tally *tally, const struct job_score *score, struct datum *described);
/* job_load_and_run in this process, then tally_add. */
void tally_run(struct tally *tally, struct job *job, const struct task_file *file);
/* Adds the summary, and waits for the notify commands. */
void tally_close(struct tally *tally);
/* The same, but fails unless every job got as far as the options ask. */
bool tally_conclude(struct tally *tally, const struct job_options *options, struct err *e);
