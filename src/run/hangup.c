#include "run/hangup.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fork.h"
#include "base/fs.h"
#include "base/interrupt.h"

/* A process, because O_ASYNC also signals for data, and a thread would make forking unsafe. */
bool hangup_interrupts(int socket, struct hangup_watch *watch)
{
	struct pollfd peer = {socket, POLLRDHUP};
	pid_t watched = getpid();
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) < 0)
		return false;
	interrupt_resume();

	pid_t pid = fork_bound();
	if (pid == 0) {
		if (TEMP_FAILURE_RETRY(poll(&peer, 1, -1)) > 0)
			kill(watched, SIGTERM);
		_exit(EXIT_SUCCESS);
	}
	close(ends[1]);
	if (pid < 0)
		close(ends[0]);
	else
		*watch = (struct hangup_watch){pid, ends[0]};
	return pid > 0;
}

void hangup_ignore(struct hangup_watch *watch)
{
	if (!watch->watcher)
		return;
	kill(watch->watcher, SIGKILL);
	TEMP_FAILURE_RETRY(waitpid(watch->watcher, NULL, 0));
	fd_close(&watch->lifeline);
	watch->watcher = 0;
}
