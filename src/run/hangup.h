/* Turning the far end's closing of a socket into a SIGTERM, which ends any kind of wait. */
#pragma once

#include <stdbool.h>

#include "base/fork.h"

/* Until it is dismissed. Its pipe is closed with that signal, or when this process ends. */
bool hangup_interrupts(int socket, struct sentry *sentry);
