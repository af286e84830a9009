/*
 * The one way to run a program. A child gets its own session, default signal handling and no
 * descriptors but those named here. One poll loop serves all its pipes, so it cannot deadlock.
 */
#pragma once

#include <poll.h>
#include <sys/types.h>

#include "base/err.h"
#include "base/str.h"

enum {
	PROC_EXTRA_FD = 3,
	PROC_MAX_WATCHES = 16,
};

enum proc_stream {
	PROC_STDOUT,
	PROC_STDERR,
};

typedef void proc_sink(void *context, enum proc_stream stream, struct str bytes);

struct proc_spec {
	const char *const *argv;
	const char *const *env; /* NULL for this process's own */
	const char *cwd;
	struct str input;
	bool keep_stdin;     /* leave it open after `input`, for more */
	bool merge_output;   /* stderr shares stdout's pipe, and so its order */
	const int *extra_fd; /* becomes PROC_EXTRA_FD */
	int timeout_ms;	     /* proc_run only */
	size_t enough_bytes; /* the same: a child that prints this much is ended, and succeeds */
};

struct proc {
	pid_t pid; /* 0 before the start and after the end */
	int pidfd, in, out[2];
	struct str input; /* what is still to be written */
	bool keep_stdin;
	int status; /* from waitpid, once pid is 0 */
};

bool proc_start(const struct proc_spec *spec, struct proc *p, struct err *e);
/* The same for a copy of this process, in which p->pid is 0. It keeps the other descriptors. */
bool proc_fork(struct proc *p, struct err *e);
/*
 * Waits once, for at most `timeout_ms` (-1: no limit), for the child or one of `watches`. Feeds
 * its input, hands its output to `sink`, and reaps it if it has ended.
 */
void proc_pump(struct proc *p, proc_sink *sink, void *context, struct pollfd *watches, size_t count,
	       int timeout_ms);
/* Kills the child's process group, unless the child has ended. */
void proc_abandon(struct proc *p);
#define auto_proc CLEANUP(proc_abandon)
/* The exit code as a shell reports it: 128 plus the number of a fatal signal. */
int proc_exit_code(int status);

struct proc_result {
	int code;
	struct str out, err; /* NUL-terminated */
};

/* Runs a child to its end. Fails on a launch error, a signal, the timeout or too much output. */
bool proc_run(struct arena *a, const struct proc_spec *spec, struct proc_result *r, struct err *e);
/* The same for a started child; returns early once its stdout ends with `until`, if given. */
bool proc_collect(struct arena *a, struct proc *p, const struct proc_spec *spec, const char *until,
		  struct proc_result *r, struct err *e);

/*
 * Runs a child to its end as a shell would: on this process's stdin, stderr and terminal, with
 * `out` as its stdout. Ctrl-C and other requests to stop go to the child and spare this process.
 */
bool proc_run_attached(const struct proc_spec *spec, int out, int *code, struct err *e);

/* The absolute path of a program, by PATH unless it has a slash. NULL if it is not executable. */
const char *proc_find(struct arena *a, const char *program);
