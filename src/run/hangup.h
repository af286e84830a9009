/* Turning the far end's closing of a socket into a SIGTERM, which ends any kind of wait. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "base/compiler.h"

struct hangup_watch {
	pid_t watcher; /* 0 unless it is on */
	int lifeline;  /* a pipe that is closed with that signal, or when this process ends */
};

bool hangup_interrupts(int socket, struct hangup_watch *watch);
void hangup_ignore(struct hangup_watch *watch);
#define auto_hangup CLEANUP(hangup_ignore)
