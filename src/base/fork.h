/* Copies of this process. The caller closes its indexes first. */
#pragma once

#include <sys/types.h>

#include "base/compiler.h"

/* fork(), for a child that is killed when this process ends. */
pid_t fork_bound(void);
/* Closes every descriptor above stderr but these two, either of which may be -1. */
void fd_keep_only(int x, int y);

/* A bound child that blocks on what cannot be polled, and the pipe that its end closes. */
struct sentry {
	pid_t pid; /* 0 unless it is posted */
	int fd;
};

/* As fork_bound. In the child, `fd` is the end to keep open. */
pid_t sentry_fork(struct sentry *sentry);
void sentry_dismiss(struct sentry *sentry);
#define auto_sentry CLEANUP(sentry_dismiss)

/* Signals this process's children or, in the first process of a PID namespace, all the others. */
void children_signal(int signal_number);
/* For a subreaper: kills every descendant, and returns when none is left. */
void children_end(void);
