#include "base/fork.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fs.h"

pid_t fork_bound(void)
{
	pid_t parent = getpid();
	pid_t pid = fork();

	if (pid == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) < 0 || getppid() != parent))
		_exit(EXIT_FAILURE);
	return pid;
}

void fd_keep_only(int x, int y)
{
	const int kept[] = {MIN(x, y), MAX(x, y)};
	int next = STDERR_FILENO + 1;

	for (size_t i = 0; i < COUNT_OF(kept); i++) {
		for (; next < kept[i]; next++)
			close(next);
		next = MAX(next, kept[i] + 1);
	}
	closefrom(next);
}

pid_t sentry_fork(struct sentry *sentry)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) < 0)
		return -1;

	pid_t pid = fork_bound();
	int kept = ends[pid ? 0 : 1];

	fd_close(&ends[pid ? 1 : 0]);
	if (pid < 0)
		fd_close(&kept);
	else
		*sentry = (struct sentry){pid, kept};
	return pid;
}

void sentry_dismiss(struct sentry *sentry)
{
	if (!sentry->pid)
		return;
	kill(sentry->pid, SIGKILL); /* it has not been reaped, so the id is still its own */
	TEMP_FAILURE_RETRY(waitpid(sentry->pid, NULL, 0));
	fd_close(&sentry->fd);
	sentry->pid = 0;
}

/* Without a PID namespace, only children are signalled: their ids cannot have been reused. */
void children_signal(int signal_number)
{
	char children[4096] = "";

	if (getpid() == 1) {
		kill(-1, signal_number);
		return;
	}

	auto_close int fd = open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC);
	if (fd < 0 || read(fd, children, sizeof(children) - 1) < 0)
		_exit(EXIT_FAILURE);
	/* Each id ends in a blank; one that the buffer cut short does not. */
	for (char *next = children; strchr(next, ' '); next++) {
		pid_t child = (pid_t)strtol(next, &next, 10);

		if (child > 0)
			kill(child, signal_number);
	}
}

void children_end(void)
{
	for (children_signal(SIGKILL); wait(NULL) > 0; children_signal(SIGKILL))
		while (waitpid(-1, NULL, WNOHANG) > 0)
			continue;
}
