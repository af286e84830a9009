/* Turning a command line into a call. */
#pragma once

#include "cli/help.h"
#include "commands/dispatch.h"

struct command_line {
	struct call
		call; /* call.command is set as soon as it is known, even if the rest is wrong */
	const char *group; /* with no command: the first word of those to list, or NULL for all */
	enum help_extent extent; /* with neither */
	bool help, json;
};

/* The option that --name is, or NULL. */
const struct opt *find_flag(const struct command *command, struct str name);

bool parse_command_line(struct arena *a, const char *const *args, struct command_line *line,
			struct err *e);
