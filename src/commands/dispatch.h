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
/* For a handler that carries out another call, as the same caller and in the same workspace. */
bool dispatch_within(struct ctx *c, const struct call *call, struct err *e);

/* Where its value is in a handler's arguments. */
void *opt_member(void *args, const struct opt *opt);
bool opt_is_repeatable(const struct opt *opt);
/* "--name" or "<name>". */
const char *opt_label(struct arena *a, const struct opt *opt);
/* Reads true, false, 1 or 0. */
bool flag_value_parse(const char *text, bool *value);
