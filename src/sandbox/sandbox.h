/* Running a launch plan to its end. When this returns, no process of it is left. */
#pragma once

#include "base/proc.h"
#include "base/report.h"
#include "sandbox/plan.h"

enum {
	SANDBOX_MAX_WATCHES = PROC_MAX_WATCHES / 2 /* the rest are for whoever runs the job */
};

/* A descriptor to serve while the command runs. A negative one is passed over. */
struct sandbox_watch {
	int fd;
	void (*on_readable)(void *context);
	void *context;
};

struct sandbox_job {
	const struct launch_plan *plan;
	struct str input;
	bool merge_output;
	int timeout_s;
	int idle_s;   /* the longest silence allowed; 0 for any */
	int grace_ms; /* from SIGTERM to SIGKILL; 0 for the usual */
	bool outlasts_interrupt;

	void *context; /* for the callbacks */
	proc_sink *sink;
	/* Optional; asked after each event. When to stop, by clock_steady_ms, or INT64_MAX. */
	int64_t (*stop_at)(void *context);

	struct sandbox_watch watches[SANDBOX_MAX_WATCHES];
	size_t watch_count;

	struct reporter *report; /* with `activity`, optional: the live display */
	struct activity *activity;
};

void sandbox_job_watch(struct sandbox_job *job, int fd, void (*on_readable)(void *context),
		       void *context);

enum sandbox_ending {
	ENDED_BY_ITSELF,
	ENDED_BY_TIMEOUT,
	ENDED_BY_SILENCE,
	ENDED_BY_REQUEST,
	ENDED_BY_INTERRUPT,
};

struct sandbox_result {
	enum sandbox_ending ending;
	int code; /* as a shell reports it */
	int64_t elapsed_ms;
};

/* Rather than ending by itself with exit code 0. */
bool sandbox_was_cut_short(const struct sandbox_result *result);
/* Fails only if the sandbox itself cannot be set up; the command's fate is in `result`. */
bool sandbox_run(const struct sandbox_job *job, struct sandbox_result *result, struct err *e);
