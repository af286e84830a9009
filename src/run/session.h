/*
 * A vendor's session, carried from one turn of a job to the next. It waits beside the checkout,
 * where no sandbox sees it, so a check that runs in between finds nothing of it.
 */
#pragma once

#include "run/run.h"

/* Zeroed to start. */
struct session {
	const char *run; /* that left it; NULL when there is nothing to resume */
	const char *runtime, *agent;
	const char *id; /* the vendor's name for it, or NULL */
};

bool session_is_supported(const struct adapter *adapter);
/* Whether the request goes on with its session, and so needs only the correction. */
bool session_resumes(const struct run_request *request);
/* It gave up before it did anything, and for no reason that a fresh session would share. */
bool session_did_not_resume(const struct run_result *run);
/* The request's launch, with the arguments that resume if it does. */
const struct launch *session_launch(const struct run_request *request);

/* Into a fresh HOME, before the run. Does nothing unless the request resumes. */
bool session_restore(const struct run_request *request, struct err *e);
/* Out of HOME, after the run. A session that cannot be kept costs a warning, and never the run. */
void session_keep(const struct run_request *request, const struct run_result *result);
void session_forget(struct session *session, const struct slot *slot);
