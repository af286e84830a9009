/*
 * Ties an executor's command to its coordinator. A job that waits in a queue reads nothing, so it
 * would not notice its input end, and SIGKILL would give `srun` no chance to cancel it.
 */
#pragma once

#include "base/str.h"

#define TETHER_FLAG "--tether"

/* What to start, in a session of its own, in place of `command`. SIGTERM to it ends all. */
strv tether_argv(struct arena *a, const strv *command);
/* `args` follow the flag. */
_Noreturn void tether_main(char **args);
