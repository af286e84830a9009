/*
 * How a run is ended from outside: its supervisor is asked, and no process is signalled. The
 * socket lies in the slot's own folder, which neither the agent nor another user can enter.
 */
#pragma once

#include "run/runner.h"

struct supervisor;

struct control {
	struct arena *arena; /* NULL unless it is open */
	const char *run, *path;
	int socket;
	int events; /* readable when the socket is, and once when the parent run ends */
	struct supervisor *supervisor;
	int *grace_ms;
	bool ends_with_call;
};

/* Requests wait from here on, so a run can be asked to stop as soon as it can be seen. */
bool control_open(const struct runner *runner, const char *run, struct control *c, struct err *e);
/* A request sets *grace_ms, then stops the supervisor. */
void control_serve(struct control *c, struct supervisor *s, int *grace_ms);
/* Sleeps between two runs. False if Ctrl-C, a request or the parent's end cut it short. */
bool control_sleep(const struct control *c, int64_t ms);
void control_close(struct control *c);
#define auto_control CLEANUP(control_close)

/* `reason` completes "the agent ...". A run that is ending anyway is a success. */
bool control_ask_to_stop(const struct workspace *ws, const struct lease *lease, int grace_s,
			 const char *reason, struct err *e);
