/* Help, made from the declarations. With --json it is the source of the command reference. */
#pragma once

#include "commands/command.h"

struct help {
	struct datum *data;
	const char *view;
};

enum help_extent {
	HELP_COMMON,
	HELP_ALL,
	HELP_MANUAL,
};

typedef VEC(const struct opt *) opt_list;

/* Its own, then those that it shares with others. */
opt_list help_options(struct arena *a, const struct command *command);
const char *help_synopsis(struct arena *a, const struct command *command);
struct help help_for_command(struct arena *a, const struct command *command);
/* The commands whose first word is `group`, or all for NULL. */
struct help help_for_group(struct arena *a, const char *group);
struct help help_for_program(struct arena *a, enum help_extent extent);
