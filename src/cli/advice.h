/* The next step for an error whose own text names none, such as one from the system or from git. */
#pragma once

#include "commands/command.h"

/* NULL if the text has one. `command` is NULL if none was recognised. */
const char *advice_for(struct arena *a, const struct err *e, const struct command *command);
