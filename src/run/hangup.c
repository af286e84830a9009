#include "run/hangup.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/interrupt.h"

/* A process, because O_ASYNC also signals for data, and a thread would make forking unsafe. */
bool hangup_interrupts(int socket, struct sentry *sentry)
{
	struct pollfd peer = {socket, POLLRDHUP};
	pid_t watched = getpid();

	interrupt_resume();

	pid_t pid = sentry_fork(sentry);
	if (pid == 0) {
		if (TEMP_FAILURE_RETRY(poll(&peer, 1, -1)) > 0)
			kill(watched, SIGTERM);
		_exit(EXIT_SUCCESS);
	}
	return pid > 0;
}
