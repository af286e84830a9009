/* How help arranges the commands: the few that most people need, and all of them by area. */
#pragma once

#include "commands/command.h"

struct area {
	const char *name;
	const char *words; /* the first word of each of its commands, between blanks */
};

/* Ends with a NULL name. */
extern const struct area areas[];
/* In the order in which a newcomer meets them. Ends with NULL. */
extern const char *const common_commands[];

/* A command that no area names is in the last. */
const struct area *area_of(const struct command *command);
