#include "base/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/fork.h"
#include "base/fs.h"
#include "base/path.h"

enum {
	READ_BYTES = 64 * 1024,
	/* Covers the largest pipe buffer, and bounds the wait on a descendant still writing. */
	FINAL_READS = 32,
	COLLECT_MAX_BYTES = 256 * 1024 * 1024,
	SIGNAL_FLAGS = POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF,
};

static int spawn(const struct proc_spec *spec, const int child_fds[3], bool own_session, pid_t *pid)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t signals;

	posix_spawn_file_actions_init(&actions);
	for (int fd = 0; fd < 3; fd++)
		posix_spawn_file_actions_adddup2(&actions, child_fds[fd], fd);
	if (spec->extra_fd)
		posix_spawn_file_actions_adddup2(&actions, *spec->extra_fd, PROC_EXTRA_FD);
	posix_spawn_file_actions_addclosefrom_np(&actions, PROC_EXTRA_FD + !!spec->extra_fd);
	if (spec->cwd)
		posix_spawn_file_actions_addchdir_np(&actions, spec->cwd);

	posix_spawnattr_init(&attributes);
	posix_spawnattr_setflags(&attributes,
				 own_session ? SIGNAL_FLAGS | POSIX_SPAWN_SETSID : SIGNAL_FLAGS);
	sigemptyset(&signals);
	posix_spawnattr_setsigmask(&attributes, &signals);
	sigfillset(&signals);
	posix_spawnattr_setsigdefault(&attributes, &signals);

	int error = posix_spawnp(pid, spec->argv[0], &actions, &attributes, (char **)spec->argv,
				 spec->env ? (char **)spec->env : environ);
	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	return error;
}

/* Our end does not block; the child's end does, as programs expect. */
static bool make_pipe(int *ours, int *theirs, bool we_write)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) < 0)
		return false;
	*ours = ends[we_write];
	*theirs = ends[!we_write];
	return fcntl(*ours, F_SETFL, O_NONBLOCK) == 0;
}

static void close_all(struct proc *p)
{
	fd_close(&p->pidfd);
	fd_close(&p->in);
	fd_close(&p->out[PROC_STDOUT]);
	fd_close(&p->out[PROC_STDERR]);
}

/* `pid` is not above 0 if the child could not be started, and errno then says why. */
static bool adopt(struct proc *p, pid_t pid, const char *what, struct err *e)
{
	if (pid > 0) {
		p->pid = pid;
		p->pidfd = (int)syscall(SYS_pidfd_open, pid, 0);
	}
	if (p->pidfd >= 0)
		return true;

	err_errno(e, "cannot run %s", what);
	proc_abandon(p);
	close_all(p);
	return false;
}

bool proc_start(const struct proc_spec *spec, struct proc *p, struct err *e)
{
	auto_close int in = -1;
	auto_close int out = -1;
	auto_close int err = -1;
	pid_t pid = 0;

	*p = (struct proc){.pidfd = -1, .in = -1, .out = {-1, -1}};
	p->input = spec->input;
	p->keep_stdin = spec->keep_stdin;
	if (make_pipe(&p->in, &in, true) && make_pipe(&p->out[PROC_STDOUT], &out, false) &&
	    (spec->merge_output || make_pipe(&p->out[PROC_STDERR], &err, false)))
		errno = spawn(spec, (const int[]){in, out, spec->merge_output ? out : err}, true,
			      &pid);
	return adopt(p, errno ? -1 : pid, spec->argv[0], e);
}

bool proc_fork(struct proc *p, struct err *e)
{
	auto_close int out = -1;
	auto_close int err = -1;
	pid_t pid = -1;

	*p = (struct proc){.pidfd = -1, .in = -1, .out = {-1, -1}};
	if (make_pipe(&p->out[PROC_STDOUT], &out, false) &&
	    make_pipe(&p->out[PROC_STDERR], &err, false))
		pid = fork_bound();
	if (pid != 0)
		return adopt(p, pid, "another process", e);
	close_all(p);
	if (setsid() < 0 || dup2(out, STDOUT_FILENO) < 0 || dup2(err, STDERR_FILENO) < 0)
		_exit(EXIT_FAILURE);
	return true;
}

static void feed(struct proc *p)
{
	ssize_t written = write(p->in, p->input.ptr, p->input.len);

	if (written >= 0)
		p->input = str_slice(p->input, (size_t)written, p->input.len);
	else if (errno != EAGAIN)
		fd_close(&p->in); /* a child is free not to read its input */
}

static bool drain_once(struct proc *p, enum proc_stream stream, proc_sink *sink, void *context)
{
	char bytes[READ_BYTES];
	ssize_t got = p->out[stream] < 0 ? 0 : read(p->out[stream], bytes, sizeof(bytes));

	if (got > 0)
		sink(context, stream, (struct str){bytes, (size_t)got});
	else if (got == 0 || errno != EAGAIN)
		fd_close(&p->out[stream]);
	return got > 0;
}

static void reap(struct proc *p)
{
	TEMP_FAILURE_RETRY(waitpid(p->pid, &p->status, 0));
	p->pid = 0;
	close_all(p);
}

void proc_pump(struct proc *p, proc_sink *sink, void *context, struct pollfd *watches, size_t count,
	       int timeout_ms)
{
	enum {
		INPUT = PROC_STDERR + 1,
		EXIT,
		FIRST_WATCH
	};

	if (!p->input.len && !p->keep_stdin)
		fd_close(&p->in);

	struct pollfd fds[FIRST_WATCH + PROC_MAX_WATCHES] = {
		[PROC_STDOUT] = {p->out[PROC_STDOUT], POLLIN},
		[PROC_STDERR] = {p->out[PROC_STDERR], POLLIN},
		[INPUT] = {p->input.len ? p->in : -1, POLLOUT},
		[EXIT] = {p->pidfd, POLLIN},
	};
	for (size_t i = 0; i < count; i++)
		fds[FIRST_WATCH + i] = (struct pollfd){watches[i].fd, watches[i].events};
	poll(fds, FIRST_WATCH + count, timeout_ms);
	for (size_t i = 0; i < count; i++)
		watches[i].revents = fds[FIRST_WATCH + i].revents;

	if (fds[INPUT].revents)
		feed(p);
	/* The exit ends the wait, not the pipes' end: a descendant may hold those open for ever. */
	for (enum proc_stream stream = PROC_STDOUT; stream <= PROC_STDERR; stream++) {
		int reads = fds[EXIT].revents ? FINAL_READS : !!fds[stream].revents;

		while (reads > 0 && drain_once(p, stream, sink, context))
			reads--;
	}
	if (fds[EXIT].revents)
		reap(p);
}

void proc_abandon(struct proc *p)
{
	if (!p->pid)
		return;
	kill(-p->pid, SIGKILL); /* the id cannot be reused until we reap it */
	reap(p);
}

int proc_exit_code(int status)
{
	return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

static void collect(void *buffers, enum proc_stream stream, struct str bytes)
{
	buf_add(&((struct buf *)buffers)[stream], bytes);
}

bool proc_collect(struct arena *a, struct proc *p, const struct proc_spec *spec, const char *until,
		  struct proc_result *r, struct err *e)
{
	const char *program = path_base(spec->argv[0]);
	int64_t deadline = clock_steady_ms() + spec->timeout_ms;
	struct buf output[] = {[PROC_STDOUT] = {a}, [PROC_STDERR] = {a}};

	while (p->pid && !(until && str_ends(buf_text(&output[PROC_STDOUT]), until))) {
		int64_t left = deadline - clock_steady_ms();

		if (spec->enough_bytes && output[PROC_STDOUT].len >= spec->enough_bytes)
			break;
		if (left <= 0)
			return err_set(e, ERR_FAILED, "%s did not finish within %s", program,
				       duration_format(a, spec->timeout_ms));
		if (output[PROC_STDOUT].len + output[PROC_STDERR].len > COLLECT_MAX_BYTES)
			return err_set(e, ERR_FAILED, "%s printed more than the limit of %d MiB",
				       program, COLLECT_MAX_BYTES >> 20);
		proc_pump(p, collect, output, NULL, 0, (int)left);
	}
	if (WIFSIGNALED(p->status))
		return err_set(e, ERR_FAILED, "%s was ended by a signal: %s", program,
			       strsignal(WTERMSIG(p->status)));
	*r = (struct proc_result){WEXITSTATUS(p->status), buf_str(&output[PROC_STDOUT]),
				  buf_str(&output[PROC_STDERR])};
	return true;
}

bool proc_run(struct arena *a, const struct proc_spec *spec, struct proc_result *r, struct err *e)
{
	auto_proc struct proc p = {0};

	return proc_start(spec, &p, e) && proc_collect(a, &p, spec, NULL, r, e);
}

static bool has_terminal(void)
{
	auto_close int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC);

	return terminal >= 0;
}

/* `signals` are blocked, and include SIGCHLD. */
static int relay_until_exit(pid_t pid, bool own_session, const sigset_t *signals)
{
	int status = 0;
	siginfo_t info;

	do {
		int number = sigwaitinfo(signals, &info);

		/* What the terminal sends has reached a child that shares it already. */
		if (number > 0 && number != SIGCHLD && (own_session || info.si_code != SI_KERNEL))
			kill(own_session ? -pid : pid, number);
	} while (waitpid(pid, &status, WNOHANG) == 0);
	while (sigtimedwait(signals, &info, &(struct timespec){0}) > 0)
		continue;
	return status;
}

bool proc_run_attached(const struct proc_spec *spec, int out, int *code, struct err *e)
{
	static const int AWAITED[] = {SIGINT, SIGQUIT, SIGTERM, SIGCHLD};
	struct sigaction hangup;
	sigset_t signals;
	sigset_t before;
	pid_t pid;

	sigemptyset(&signals);
	for (size_t i = 0; i < COUNT_OF(AWAITED); i++)
		sigaddset(&signals, AWAITED[i]);

	bool nohup = sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler == SIG_IGN;
	bool own_session = nohup || !has_terminal();
	if (!nohup)
		sigaddset(&signals, SIGHUP);
	sigprocmask(SIG_BLOCK, &signals, &before);

	int error = spawn(spec, (const int[]){STDIN_FILENO, out, STDERR_FILENO}, own_session, &pid);
	if (!error)
		*code = proc_exit_code(relay_until_exit(pid, own_session, &signals));
	sigprocmask(SIG_SETMASK, &before, NULL);
	errno = error;
	return !error || err_errno(e, "cannot run %s", spec->argv[0]);
}

static bool is_program(const char *path)
{
	return access(path, X_OK) == 0 && fs_is_file(path);
}

const char *proc_find(struct arena *a, const char *program)
{
	if (strchr(program, '/')) {
		const char *dir = fs_realpath(a, path_dir(a, program));

		return dir && is_program(program) ? path_join(a, dir, path_base(program)) : NULL;
	}

	/* A relative entry would find programs in whatever repository happens to be current. */
	strv dirs = strv_split(a, getenv("PATH"), ':');
	vec_each (dir, &dirs) {
		const char *path = path_join(a, *dir, program);

		if (path[0] == '/' && is_program(path))
			return proc_find(a, path);
	}
	return NULL;
}
