/*
 * Starting a runtime's program only to see what it says. It is confined, in an empty HOME and an
 * empty folder. Without a prompt it has no login, and it never has a refresh token.
 */
#pragma once

#include "run/launch.h"

struct trial {
	strv arguments;
	const char *prompt; /* or NULL */
	const char *until;  /* it is ended once it has printed this; or NULL */
	int timeout_s;

	const char *output; /* the start of stdout and stderr together, redacted */
	int code;
};

/* Fails if it could not be started, or ran out of time. */
bool trial_run(const struct workspace *ws, const struct launch *launch, struct trial *trial,
	       struct err *e);
