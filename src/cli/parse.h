/* Turning a command line into a call. */
#pragma once

#include "commands/dispatch.h"

struct command_line {
	struct call
		call; /* call.command is set as soon as it is known, even if the rest is wrong */
	const char *group; /* with no command: the first word of those to list, or NULL for all */
	bool help, json;
};

bool parse_command_line(struct arena *a, const char *const *args, struct command_line *line,
			struct err *e);
