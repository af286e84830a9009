/* Running a check, or a command that is run like one, and keeping what it printed. */
#pragma once

#include "run/denials.h"
#include "sandbox/sandbox.h"

struct check_observer {
	void (*on_start)(void *context);
	void (*on_output)(void *context, struct str redacted);
	void *context;
};

struct check {
	const char *command;
	int timeout_s;
	const char *phase; /* what progress calls it */
	const char *log;   /* a file for its whole output, or NULL */
	const char *setup; /* the project's command that comes before it, or NULL */
	const struct check_observer *observer; /* optional */
};

struct check_result {
	const char *command;
	bool passed;
	bool in_setup; /* it was the setup command that failed, and the rest describes that */
	struct sandbox_result exit;
	const char *digest;  /* of all that it printed */
	const char *excerpt; /* the start and the end of that */
	denial_list denials; /* what a failed one may have lacked */
};

/* Runs `job`, which has no plan yet, as sandbox_run would. */
typedef bool check_means(void *context, struct sandbox_job *job, struct sandbox_result *result,
			 struct err *e);

/* Keeps what the check prints, by whatever means it is run. */
bool check_capture(const struct workspace *ws, const struct secrets *secrets,
		   const struct check *check, check_means *run, void *context,
		   struct check_result *result, struct err *e);
/* Both leave `check->setup` to the caller. Ctrl-C is an ERR_INTERRUPTED. */
bool check_run(const struct workspace *ws, struct launch_plan *plan, struct secrets *secrets,
	       const struct check *check, struct check_result *result, struct err *e);
/* With the slot's HOME, which is gone afterwards. */
bool check_run_confined(const struct runner *runner, struct launch_plan plan,
			const struct check *check, struct check_result *result, struct err *e);
/* "exit 2" or "timed out after 30m". */
const char *check_ending(struct arena *a, const struct check_result *result);
