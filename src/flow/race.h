/*
 * Best of N. Each attempt is a copy of the job in a process of its own, on a branch of its own. It
 * treats the job as a lane treats the scheduler, and the job takes its tickets to the merge queue.
 */
#pragma once

#include "flow/machine.h"

enum {
	RACE_MAX_ATTEMPTS = 16
};

/* These refuse a race that could not be run as asked. `width` is 0 unless it was given. */
bool race_vet_size(int attempts, int width, struct err *e);
bool race_vet(const struct runner *runner, const struct job_options *options, struct err *e);
/* The branch of an attempt, counted from 1, in the race that the task records. */
const char *race_branch(const struct task *t, int number);
void race_forget_turns(struct task *t);
/* Takes the place of step_run. The work that is chosen moves to the task's branch. */
bool step_race(struct machine *m, struct err *e);
/* Keeps a commit that is about to lose its branch. */
bool race_save(const struct repo *repo, const char *commit, const char **ref, struct err *e);
/*
 * For a job that has ended. Unless a race can be resumed, saves what its attempts left, even those
 * of an earlier command, under refs, and deletes their branches.
 */
bool race_clear(struct job *job, struct err *e);

/* For a process that has just been forked. Its last frame is LANE_ENDED, for attempt_decode. */
void attempt_run(const struct machine *race, size_t index, const char *branch, int socket);
void attempt_decode(struct arena *a, struct str bytes, struct attempt *attempt,
		    struct run_cost *cost);
