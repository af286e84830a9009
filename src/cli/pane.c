#include "cli/pane.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/fs.h"
#include "cli/sketch.h"

#define ERASE_PANE "\r" ERASE_BELOW

/* A job in the background would draw over the shell's prompt. */
static bool is_in_foreground(int terminal)
{
	pid_t group = tcgetpgrp(terminal);

	return group < 0 || group == getpgrp();
}

/* SA_NODEFER lets it stop inside raise. */
static void on_suspend(int number)
{
	struct sigaction own;
	int saved = errno;

	if (is_in_foreground(STDERR_FILENO))
		fd_write_all(STDERR_FILENO, str_of(ERASE_PANE));
	sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, &own);
	raise(number);
	sigaction(number, &own, NULL);
	errno = saved;
}

static void suspend_plainly(void)
{
	signal(SIGTSTP, SIG_DFL);
}

/* Ctrl-Z also reaches the processes forked from this one, which have no pane to erase. */
static void erase_on_suspend(void)
{
	struct sigaction before;

	if (sigaction(SIGTSTP, NULL, &before) < 0 || before.sa_handler != SIG_DFL)
		return;
	pthread_atfork(NULL, NULL, suspend_plainly);
	sigaction(
		SIGTSTP,
		&(struct sigaction){.sa_handler = on_suspend, .sa_flags = SA_RESTART | SA_NODEFER},
		NULL);
}

static const char *drawing_of(struct arena *a, const struct datum *picture, struct canvas canvas)
{
	canvas.rows = MAX(canvas.rows / 2, 1);

	const strv lines = sketch_picture(a, picture, &canvas, NULL);
	return str_format(a, WRAP_OFF "\r" ERASE_LINE "\n" ERASE_BELOW "%s" WRAP_ON "\r\033[%zuA",
			  str_join(a, lines.items, "\r\n"), lines.len);
}

void pane_show(struct pane *pane, FILE *terminal, const struct datum *picture)
{
	if (!picture)
		pane_lift(pane, terminal);
	arena_free(&pane->arena);
	pane->drawing = NULL;
	if (picture) {
		erase_on_suspend();
		pane->drawing =
			drawing_of(&pane->arena, picture, terminal_canvas(fileno(terminal)));
		pane_lay(pane, terminal);
	}
	fflush(terminal);
}

void pane_lift(const struct pane *pane, FILE *terminal)
{
	if (pane->drawing && is_in_foreground(fileno(terminal)))
		fputs(ERASE_PANE, terminal);
}

void pane_lay(const struct pane *pane, FILE *terminal)
{
	if (pane->drawing && is_in_foreground(fileno(terminal)))
		fputs(pane->drawing, terminal);
}
