/* Waiting for a run's end, which is the release of its lock. */
#pragma once

#include "base/fork.h"
#include "store/lease.h"

/* Returns when the run ends, or at `deadline` by clock_steady_ms. */
bool ending_await(const struct workspace *ws, const char *run, int64_t deadline, struct err *e);
/* Waits for the runs that `run` spawned, which are told to stop when its broker does. */
bool ending_await_children(const struct workspace *ws, const char *run, struct err *e);

/* Wakes when a file in a folder changes, until a run ends. */
struct folder_watch {
	struct sentry ending;
	int changes;
};

bool folder_watch_open(const struct workspace *ws, const char *run, const char *dir,
		       struct folder_watch *watch, struct err *e);
/* True after a change; false once the run has ended, or at `deadline`. */
bool folder_watch_next(const struct folder_watch *watch, int64_t deadline);
void folder_watch_close(struct folder_watch *watch);
#define auto_folder_watch CLEANUP(folder_watch_close)
