#include "sandbox/init.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>

#include <stdio.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>

#include <sys/wait.h>
#include <unistd.h>

#include "base/fork.h"
#include "base/fs.h"
#include "base/proc.h"
#include "sandbox/enclose.h"
#include "sandbox/filter.h"
#include "sandbox/monitor.h"
#include "sandbox/ruleset.h"

enum {
	CANNOT_RUN = 127,
};

static void unwrap_environment(void)
{
	char **given = environ;

	environ = NULL;
	for (; *given; given++)
		putenv(*given +
		       (str_after(*given, SANDBOX_ENV_WRAPPER) ? strlen(SANDBOX_ENV_WRAPPER) : 0));
}

static _Noreturn void become(char **command)
{
	sigset_t none;

	if (!command[0])
		_exit(EXIT_SUCCESS);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	setsid();
	unwrap_environment();
	execvp(command[0], command);
	dprintf(STDERR_FILENO, "dacli: cannot run %s in the sandbox: %s\n", command[0],
		strerror(errno));
	_exit(CANNOT_RUN);
}

struct init {
	struct domain domain; /* its abi is 0 unless Landlock is the back end */
	pid_t command;
	int child_signals, listener;
};

static bool start(struct init *init, char **command, struct err *e)
{
	/* Abstract sockets, such as X11's, belong to the network, so no mount hides them. */
	if (getpid() == 1) {
		ruleset_hide_abstract_sockets();
		filter_hide_keyrings();
	}
	if (!init->domain.abi)
		init->command = fork();
	else if (!enclose_fork(&init->domain, &init->command, &init->listener, e))
		return false;
	if (init->command == 0)
		become(command);
	close(STDIN_FILENO);
	return init->command > 0 || err_errno(e, "cannot start a process");
}

/* Returns the command's exit code, once it has one or the supervisor is gone. */
static int watch(const struct init *init)
{
	struct pollfd fds[] = {
		{PROC_EXTRA_FD, POLLIN}, {init->child_signals, POLLIN}, {init->listener, POLLIN}};

	for (;;) {
		struct signalfd_siginfo message;
		int status;

		for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
			if (ended == init->command)
				return proc_exit_code(status);
		poll(fds, COUNT_OF(fds), -1);
		if (fds[2].revents & POLLIN)
			monitor_answer(&init->domain, init->listener);
		if (fds[1].revents && read(init->child_signals, &message, sizeof(message)) < 0)
			return EXIT_FAILURE;
		if (fds[0].revents && read(PROC_EXTRA_FD, &message, 1) <= 0)
			return 128 + SIGKILL;
		if (fds[0].revents)
			children_signal(SIGTERM);
	}
}

void sandbox_init(char **arguments)
{
	struct arena arena = {0};
	struct init init = {.listener = -1};
	int code = EXIT_FAILURE;
	sigset_t signals;
	struct err e;

	/* The command runs as the same user, and must not be able to trace or outlive this. */
	prctl(PR_SET_DUMPABLE, 0);
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	sigfillset(&signals);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);

	char **command = str_equal(*arguments, LANDLOCK_FLAG)
				 ? landlock_parse(&arena, arguments + 1, &init.domain)
				 : arguments;
	init.child_signals = signalfd(-1, &signals, SFD_CLOEXEC);
	if (!command || init.child_signals < 0 || fcntl(PROC_EXTRA_FD, F_SETFD, FD_CLOEXEC) < 0)
		_exit(EXIT_FAILURE);
	if (!start(&init, command, &e))
		dprintf(STDERR_FILENO, "%s\n", e.text);
	else if (write(PROC_EXTRA_FD, "", 1) == 1)
		code = watch(&init);
	children_end();
	if (init.domain.scratch)
		fs_remove_tree(init.domain.scratch, &e);
	_exit(code);
}
