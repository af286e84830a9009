#include "cli/screen.h"

#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <termios.h>
#include <unistd.h>

#include "base/fs.h"
#include "cli/terminal.h"

/* The alternate screen, with no cursor. */
#define ENTER "\033[?1049h\033[?25l"
#define LEAVE "\033[m" WRAP_ON "\033[?25h\033[?1049l"

static const int FATAL_SIGNALS[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGILL,	SIGABRT, SIGBUS,  SIGFPE,
				    SIGSEGV, SIGALRM, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};

/* Global, because a signal handler has to reach them. */
static struct termios users_modes;
static volatile sig_atomic_t is_taken;
static int signal_fd = -1;

static void take(void)
{
	/* In the background this stops the process, before it can read a shell's own modes. */
	tcdrain(STDOUT_FILENO);
	if (!is_taken)
		tcgetattr(STDOUT_FILENO, &users_modes);

	struct termios modes = users_modes;
	modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
	modes.c_cc[VMIN] = 1;
	is_taken = true;
	tcsetattr(STDOUT_FILENO, TCSANOW, &modes);
	fd_write_all(STDOUT_FILENO, str_of(ENTER));
}

/* Safe in a signal handler. */
static void give_back(void)
{
	if (!is_taken)
		return;
	fd_write_all(STDOUT_FILENO, str_of(LEAVE));
	tcsetattr(STDOUT_FILENO, TCSANOW, &users_modes);
	is_taken = false;
}

static void on_fatal_signal(int number)
{
	give_back();
	raise(number);
}

/* A signal that is ignored, as under nohup, stays so. */
static void catch_fatal_signals(void)
{
	const struct sigaction restoring = {.sa_handler = on_fatal_signal,
					    .sa_flags = (int)SA_RESETHAND};
	struct sigaction before;

	for (size_t i = 0; i < COUNT_OF(FATAL_SIGNALS); i++)
		if (sigaction(FATAL_SIGNALS[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
			sigaction(FATAL_SIGNALS[i], &restoring, NULL);
}

static sigset_t window_signals(void)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGWINCH);
	sigaddset(&signals, SIGTSTP);
	sigaddset(&signals, SIGCONT);
	return signals;
}

bool screen_open(struct err *e)
{
	const sigset_t signals = window_signals();

	signal_fd = signalfd(-1, &signals, SFD_CLOEXEC);
	if (signal_fd < 0)
		return err_errno(e, "cannot watch the window's size");
	sigprocmask(SIG_BLOCK, &signals, NULL);
	catch_fatal_signals();
	atexit(give_back);
	take();
	return true;
}

void screen_draw(const strv *lines)
{
	auto_arena struct arena scratch = {0};
	struct buf frame = {&scratch};
	size_t rows = terminal_canvas(STDOUT_FILENO).rows;

	buf_puts(&frame, WRAP_OFF);
	for (size_t i = 0; i < rows; i++)
		buf_printf(&frame, "\033[%zuH" ERASE_LINE "%s", i + 1,
			   i < lines->len ? lines->items[i] : "");
	buf_puts(&frame, WRAP_ON);
	fd_write_all(STDOUT_FILENO, buf_str(&frame));
}

static void suspend(void)
{
	const sigset_t signals = window_signals();

	give_back();
	raise(SIGTSTP);
	sigprocmask(SIG_UNBLOCK, &signals, NULL); /* it stops here */
	sigprocmask(SIG_BLOCK, &signals, NULL);
}

static void handle_signal(void)
{
	struct signalfd_siginfo info;

	if (!fd_read_exact(signal_fd, &info, sizeof(info)) || info.ssi_signo == SIGWINCH)
		return;
	if (info.ssi_signo == SIGTSTP)
		suspend();
	take();
}

static enum screen_event read_keys(void)
{
	char keys[64];
	ssize_t count = read(STDIN_FILENO, keys, sizeof(keys));

	return count <= 0 || memchr(keys, 'q', (size_t)count) ? SCREEN_LEFT : SCREEN_SPOILT;
}

enum screen_event screen_wait(int fd, int ms)
{
	enum {
		SIGNALS,
		KEYS,
		OUTPUT
	};
	struct pollfd watches[] = {[SIGNALS] = {signal_fd, POLLIN},
				   [KEYS] = {isatty(STDIN_FILENO) ? STDIN_FILENO : -1, POLLIN},
				   [OUTPUT] = {STDOUT_FILENO},
				   {fd, POLLIN}};

	poll(watches, COUNT_OF(watches), ms);
	if (watches[OUTPUT].revents)
		return SCREEN_LEFT;
	if (watches[SIGNALS].revents) {
		handle_signal();
		return SCREEN_SPOILT;
	}
	return watches[KEYS].revents ? read_keys() : SCREEN_QUIET;
}

void screen_close(void)
{
	const sigset_t signals = window_signals();

	give_back();
	fd_close(&signal_fd);
	sigprocmask(SIG_UNBLOCK, &signals, NULL);
}
