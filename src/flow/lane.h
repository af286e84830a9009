/*
 * A lane is the process in which the scheduler runs one job. It asks before each agent that it
 * starts, and hands its branch in instead of landing it. The scheduler has one of the waiting
 * lanes serve the merge queue for all of them, in the checkout that it has anyway.
 */
#pragma once

#include "flow/errand.h"
#include "land/queue.h"

enum lane_frame {
	/* From a lane. */
	LANE_STEP = 's',
	LANE_WARNING = 'w',
	LANE_WANTS_SEAT = 'r',
	LANE_LEAVES_SEAT = 'u',
	LANE_TICKET = 't',
	LANE_SERVED = 'q',
	LANE_ENDED = 'e', /* a struct job_score, then the job's description as JSON */

	/* To a lane. */
	LANE_GO = 'g',
	LANE_STOP = 'x',  /* in place of a seat: no agent is to start */
	LANE_SERVE = 'l', /* a line for each ticket: its lane's number, a blank, the ticket */

	/* From the lane that serves, after the number and a blank; then to that lane, without. */
	LANE_ANSWER = 'n',
};

struct lane_start {
	const struct runner *runner; /* with no slot */
	const struct job_options *options;
	const struct task_file *file;
	int lock;		     /* the task's, or -1 */
	int socket;		     /* to the scheduler */
	bool is_labelled;	     /* others run beside it, so each line says whose it is */
	const struct errand *errand; /* to run in place of a job, or NULL */
};

/* This process's end of the socket, to which all its progress now goes. `label` may be NULL. */
struct lane *lane_open(struct runner *runner, int socket, const char *label);
/* For a process that has just been forked. */
_Noreturn void lane_run(const struct lane_start *start);

/* Returns a descriptor that becomes readable if the scheduler hangs up. */
int lane_leave_seat(struct lane *lane);
/* Each blocks until the scheduler answers. If it hangs up instead, that is an interruption. */
bool lane_await_seat(struct lane *lane, struct err *e);
bool lane_submit(struct lane *lane, struct ticket *ticket, struct err *e);
/* Whether its progress is mixed with that of others. False for NULL. */
bool lane_is_labelled(const struct lane *lane);
