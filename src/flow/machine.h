/* The state of a job between its two ends, and the steps that move it on. */
#pragma once

#include "flow/job_ends.h"
#include "land/queue.h"

enum step {
	STEP_RUN,
	STEP_JUDGE,
	STEP_ACCEPT,
	STEP_PUBLISH,
	STEP_WATCH,
	STEP_END,
};

struct machine {
	struct job *job;
	struct arena *arena;
	struct reporter *report;
	enum step next;

	struct candidate candidate;
	struct branch judged;	      /* the task's branch, as it was last seen */
	const char *complaint;	      /* why the work so far is not accepted, in one line */
	const char *correction;	      /* the same, for the agent */
	const char *left_out;	      /* of the last run's change, or NULL */
	const char *provider_trouble; /* the last run's, which no correction can mend */
	const char *turn_began_on;    /* trunk's commit at this command's last turn, or NULL */
	int spared_turns;	      /* that were not counted, as trunk moved under them */
	const char
		*verified_on;  /* the commit of trunk with which the branch last passed, or NULL */
	const char *published; /* the commit that this job offered to GitHub last, or NULL */
	int64_t pushed_ms;     /* by the steady clock, or 0 */
};

/* These two choose the next step, and return true. */
bool machine_end(struct machine *m, enum job_ending ending, const char *reason);
bool machine_send_back(struct machine *m, const char *complaint, const char *advice,
		       const char *output);
bool job_set_stage(struct job *job, enum work_stage stage, struct err *e);
/* Reads trunk and the task's branch afresh. */
bool machine_look(struct machine *m, struct err *e);

/* Has the merge queue answer the ticket. */
bool machine_submit(const struct machine *m, struct ticket *ticket, struct err *e);
/* Chooses the next step by that answer. */
bool machine_heed(struct machine *m, const struct ticket *ticket, struct err *e);
/* Takes steps until the job has an ending. */
bool machine_drive(struct machine *m, struct err *e);

bool step_run(struct machine *m, struct err *e);
bool step_judge(struct machine *m, struct err *e);
bool step_accept(struct machine *m, struct err *e);
bool step_publish(struct machine *m, struct err *e);
bool step_watch(struct machine *m, struct err *e);
