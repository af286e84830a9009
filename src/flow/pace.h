/* What makes the scheduler a loop: when it may go on, when it sleeps, and when it halts. */
#pragma once

#include "flow/errand.h"
#include "flow/loop.h"
#include "flow/scheduler.h"

struct pace {
	const struct loop_settings *settings;
	const struct shift *shift;
	struct arena arena;
	int watch;	 /* readable when the stop file or a task may have appeared */
	int64_t wake_ms; /* by the wall clock, when to look again unasked; or 0 */
	char decision[512];
	bool is_stopping; /* no agent is to start again */
	bool is_over;
	struct err fault;  /* that halted it; its kind is 0 if none did */
	struct err mishap; /* the last error of dacli's own that stopped a task; or the same 0 */

	/* As of the last look. */
	long long zero_streak, window_spent;
	int64_t window_end_ms;

	int cycles;
	int taken, ended; /* tasks that no cycle has counted yet */
	bool gained;	  /* one of those reached its goal */
	long long yields[YIELD_COUNT], cycle_yields[YIELD_COUNT];

	struct errand chores;
	bool chores_due;
	bool reviewed;	      /* since the last task was taken, or the last sleep */
	struct map unsizable; /* by task id */

	int idle_rounds;
	int64_t idle_until_ms;
	struct map pauses; /* from a role, or "" for none, to when its runtimes are back */
};

/* The caller sets `settings`, and `watch` to -1. */
bool pace_open(struct pace *pace, const struct shift *shift, struct err *e);
void pace_close(struct pace *pace);
#define auto_pace CLEANUP(pace_close)

/* Takes in what has changed. The questions below are answered from the last look. */
bool pace_look(struct pace *pace, struct err *e);
/* Whether an agent may start beside `working` others. */
bool pace_has_tokens(const struct pace *pace, int working);
bool pace_takes_tasks(const struct pace *pace);
/* `role` may be NULL. */
bool pace_is_paused(const struct pace *pace, const char *role);
bool pace_wants_sized(const struct pace *pace, const struct task *t);

void pace_note_taken(struct pace *pace);
/* False if the task was only put off, so that its ending is not worth a mention. */
bool pace_note_ended(struct pace *pace, const struct task_file *file, const char *role,
		     const struct job_score *score, const char *reason);
void pace_note_unsizable(struct pace *pace, const char *task_id);

/* How the scheduler stands once it has started all that it may. */
struct lull {
	bool has_tasks, has_errands; /* under way */
	bool has_ready;		     /* left in the backlog */
	bool is_crowded_out; /* a task would be, but for the claims or the role of a live run */
};

/* Decides what comes next. Sets *again if that calls for another look at once. */
bool pace_decide(struct pace *pace, struct lull lull, bool *again, struct err *e);
/* For poll. */
int pace_timeout_ms(const struct pace *pace);
