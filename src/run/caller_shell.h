/*
 * Runs a shell command for whoever called dacli, in their own process and so with their own access.
 * The front end supplies it. Behind the broker, it hands the command back into the sandbox.
 */
#pragma once

#include "base/err.h"

struct caller_shell {
	bool (*execute)(const struct caller_shell *self, const char *dir, const char *command,
			int *code, struct err *e);
	const char *root;  /* the caller's checkout, or NULL for the workspace's root */
	bool spare_stdout; /* it carries JSON, so the command's output goes to stderr */
};

/* For a caller that is this process. */
bool execute_here(const struct caller_shell *self, const char *dir, const char *command, int *code,
		  struct err *e);
