#include "sandbox/init.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/proc.h"

enum {
	CANNOT_RUN = 127,
	SCOPE_ABSTRACT_UNIX_SOCKET = 1, /* newer than most <linux/landlock.h> */
};

/* Without a PID namespace, only children are signalled: their ids cannot have been reused. */
static void signal_all(int signal_number)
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

/*
 * Abstract sockets (X11, some D-Bus sessions) belong to the network, which is shared, so no mount
 * hides them. Linux can from 6.12 on; an older kernel refuses the ruleset.
 */
static void hide_abstract_sockets(void)
{
	const struct {
		uint64_t handled_access_fs, handled_access_net, scoped;
	} ruleset = {.scoped = SCOPE_ABSTRACT_UNIX_SOCKET};
	auto_close int fd = (int)syscall(SYS_landlock_create_ruleset, &ruleset, sizeof(ruleset), 0);

	if (fd >= 0)
		syscall(SYS_landlock_restrict_self, fd, 0);
}

static pid_t start(char **command)
{
	sigset_t none;
	pid_t pid = fork();

	if (pid > 0)
		return pid;
	if (pid == 0) {
		sigemptyset(&none);
		sigprocmask(SIG_SETMASK, &none, NULL);
		setsid();
		execvp(command[0], command);
	}
	dprintf(STDERR_FILENO, "dacli: cannot run %s in the sandbox: %s\n", command[0],
		strerror(errno));
	_exit(CANNOT_RUN);
}

/* Returns the command's exit code, once it has one or the supervisor is gone. */
static int watch(pid_t command, int child_signals)
{
	struct pollfd fds[] = {{PROC_EXTRA_FD, POLLIN}, {child_signals, POLLIN}};

	for (;;) {
		struct signalfd_siginfo message;
		int status;

		for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
			if (ended == command)
				return proc_exit_code(status);
		poll(fds, COUNT_OF(fds), -1);
		if (fds[1].revents && read(child_signals, &message, sizeof(message)) < 0)
			return EXIT_FAILURE;
		if (fds[0].revents && read(PROC_EXTRA_FD, &message, 1) <= 0)
			return 128 + SIGKILL;
		if (fds[0].revents)
			signal_all(SIGTERM);
	}
}

void sandbox_init(char **command)
{
	sigset_t signals;

	/* The command runs as the same user, and must not be able to trace or outlive this. */
	prctl(PR_SET_DUMPABLE, 0);
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	sigfillset(&signals);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);

	int child_signals = signalfd(-1, &signals, SFD_CLOEXEC);
	if (child_signals < 0 || fcntl(PROC_EXTRA_FD, F_SETFD, FD_CLOEXEC) < 0 ||
	    write(PROC_EXTRA_FD, "", 1) != 1)
		_exit(EXIT_FAILURE);
	if (!command[0])
		_exit(EXIT_SUCCESS);
	if (getpid() == 1)
		hide_abstract_sockets();

	pid_t pid = start(command);
	close(STDIN_FILENO);
	int code = watch(pid, child_signals);
	do
		signal_all(SIGKILL);
	while (wait(NULL) > 0);
	_exit(code);
}
