/* `loop`: the scheduler on a backlog that may grow, within limits that outlast the process. */
#pragma once

#include "flow/job.h"

enum {
	LOOP_WIDTH = 2,
	LOOP_WINDOW_S = 24 * 3600,
	LOOP_IDLE_S = 30 * 60,
	LOOP_HALT_AFTER = 3,
};

/* NULL or 0 where the command line is silent, until loop_settle. */
struct loop_settings {
	struct project *project;
	int width;	/* in agents; once settled, in tasks */
	int max_cycles; /* once settled, 0 is no limit */
	int halt_after; /* cycles in a row without progress; 0 is no limit */
	int window_tokens, window_s;
	int idle_s; /* once settled, 0 has it return when nothing is ready */
	const char *review_role;
	const char *stop_file; /* an absolute path */
	bool endless, hybrid;
	struct job_options options;
};

/* Fills in the defaults, opens the runner, and refuses what cannot work. Writes nothing. */
bool loop_settle(struct runner *runner, struct loop_settings *settings, struct err *e);
/* Adds to `result` what `work` does, and `loop`. Halting is a success. */
bool loop_run(struct runner *runner, const struct loop_settings *settings, struct datum *result,
	      struct err *e);
/* Adds the first cycle's tasks to the array `tasks`, if `advises` with their likely cost. */
bool loop_plan(const struct runner *runner, const struct loop_settings *settings, bool advises,
	       struct datum *tasks, struct err *e);
/* What the project's loop last decided; NULL unless one is running. */
const char *loop_decision(const struct workspace *ws, const char *project);
bool loop_status(const struct workspace *ws, const char *project, struct datum *status,
		 struct err *e);
