/* Executing a shortcut or an unnamed command, and the run events that record it. */
#pragma once

#include "run/caller_shell.h"
#include "team/shortcut.h"

struct invocation_request {
	const char *name;    /* of a shortcut, */
	const char *command; /* or else this */
	strv arguments;	     /* names and values in turn */
	bool confirmed;
};

struct invocation {
	const char *command;
	const char *event; /* NULL unless it was executed */
	int code;
};

/* Fails if the command does. A dry run only expands it, whoever asks. */
bool invoke(struct workspace *ws, const struct actor *actor, const struct caller_shell *shell,
	    const struct invocation_request *request, struct invocation *done, struct err *e);
/* Adds `s` with the command of an unnamed run, which must have been executed twice. */
bool invocation_promote(struct workspace *ws, const struct actor *actor, const char *event_id,
			struct shortcut *s, struct err *e);
