#include "run/remote/tether.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/proc.h"
#include "sandbox/system.h"

enum {
	GRACE_S = 5,
	EXIT_CANNOT_RUN = 126,
};

strv tether_argv(struct arena *a, const strv *command)
{
	strv argv = {0};

	strv_extend(a, &argv, ARGV(own_executable(a), TETHER_FLAG, str_format(a, "%d", getpid())));
	strv_extend(a, &argv, command->items);
	return argv;
}

static void end_with(pid_t parent)
{
	if (prctl(PR_SET_PDEATHSIG, SIGTERM) < 0 || getppid() != parent)
		_exit(EXIT_FAILURE);
}

static _Noreturn void become(char **command, pid_t tether, const sigset_t *blocked)
{
	end_with(tether);
	sigprocmask(SIG_UNBLOCK, blocked, NULL);
	execvp(command[0], command);
	fprintf(stderr, "cannot run %s here: %s\n", command[0], strerror(errno));
	_exit(EXIT_CANNOT_RUN);
}

/* The whole group is signalled, since the command may be a script around the real one. */
_Noreturn void tether_main(char **args)
{
	const pid_t self = getpid();
	bool asked = false;
	sigset_t signals;
	int parent;
	int status;

	if (!args[0] || !args[1] || !str_to_int(str_of(args[0]), &parent) || getpgrp() != self)
		_exit(EXIT_FAILURE);
	sigemptyset(&signals);
	sigaddset(&signals, SIGTERM);
	sigaddset(&signals, SIGCHLD);
	sigaddset(&signals, SIGALRM);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	end_with(parent);

	pid_t child = fork();
	if (child == 0)
		become(args + 1, self, &signals);
	if (child < 0)
		_exit(EXIT_FAILURE);
	close(STDIN_FILENO);
	while (waitpid(child, &status, WNOHANG) != child) {
		int number = sigwaitinfo(&signals, NULL);

		if (number == SIGALRM)
			kill(0, SIGKILL);
		if (number == SIGTERM && !asked) {
			asked = true;
			kill(0, SIGTERM);
			kill(0, SIGCONT);
			alarm(GRACE_S);
		}
	}
	_exit(proc_exit_code(status));
}
