/* `verify`: a panel of readers, each of which tries to refute one claim. */
#pragma once

#include "run/run.h"

struct panel_request {
	struct task *task;
	strv runtimes;	   /* one for each seat */
	const char *claim; /* NULL for the task's latest finding */
	int required;	   /* confirmations; 0 for a majority */
	bool independent;  /* refuse if the seats could share the operator's own context */
	struct launch_options launch;
};

/* The caller fills in the runner's workspace, caller and handler. Fails unless it is confirmed. */
bool panel_verify(struct runner *runner, const struct panel_request *request,
		  struct datum *described, struct err *e);
