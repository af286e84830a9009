/* The one place where a call is validated, authorised and run, whichever front end it came from. */
#pragma once

#include "commands/command.h"

struct given {
	const struct opt *opt;
	const char *value; /* "true" for a bare flag */
	const char *name;  /* as typed, for TYPE_OTHERS */
};

struct call {
	const struct command *command;
	VEC(struct given) given; /* in order */
	bool dry_run;
};

bool dispatch(struct ctx *c, const struct call *call, struct err *e);

/* "--name" or "<name>". */
const char *opt_label(struct arena *a, const struct opt *opt);
/* Reads true, false, 1 or 0. */
bool flag_value_parse(const char *text, bool *value);
