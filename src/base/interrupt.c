#include "base/interrupt.h"

#include <poll.h>
#include <signal.h>
#include <stddef.h>
#include <sys/signalfd.h>

#include "base/fs.h"

/* Never read: the signal stays pending, so every later wait sees it too. */
static int signal_fd = -1;

bool interrupt_defer(struct err *e)
{
	struct sigaction hangup;
	sigset_t signals;

	if (signal_fd >= 0)
		return true;
	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	/* A blocked signal is queued even when ignored, which would defeat nohup. */
	if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
		sigaddset(&signals, SIGHUP);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	signal_fd = signalfd(-1, &signals, SFD_CLOEXEC);
	return signal_fd >= 0 || err_errno(e, "cannot watch for Ctrl-C");
}

int interrupt_fd(void)
{
	return signal_fd;
}

bool interrupt_requested(void)
{
	struct pollfd watch = {.fd = signal_fd, .events = POLLIN};

	return poll(&watch, 1, 0) > 0;
}

bool interrupt_sleep(int64_t ms, int fd)
{
	struct pollfd watches[] = {{signal_fd, POLLIN}, {fd, POLLIN}};
	const struct timespec limit = {ms / 1000, ms % 1000 * 1000000};

	return ppoll(watches, COUNT_OF(watches), &limit, NULL) <= 0;
}

void interrupt_forget(void)
{
	fd_close(&signal_fd);
}

void interrupt_resume(void)
{
	sigset_t signals;

	interrupt_forget();
	sigemptyset(&signals);
	sigaddset(&signals, SIGTERM);
	sigprocmask(SIG_UNBLOCK, &signals, NULL);
}
