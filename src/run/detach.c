#include "run/detach.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fork.h"
#include "base/frame.h"
#include "base/fs.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "run/record.h"
#include "run/unawaited.h"
#include "store/index.h"

enum {
	FRAME_STEP = 's',
	FRAME_WARNING = 'w',
	FRAME_READY = 'r',   /* the run's id */
	FRAME_REFUSED = 'n', /* the error's kind in one byte, then its text */
};

struct supervisor_reporter {
	struct reporter reporter;
	int launcher; /* the pipe; -1 once a run has started */
	int log;
};

static void pass_message(struct reporter *self, enum report_level level, const char *text)
{
	const struct supervisor_reporter *r = (struct supervisor_reporter *)self;
	auto_arena struct arena scratch = {0};

	if (r->launcher >= 0)
		frame_send(r->launcher, level == REPORT_WARNING ? FRAME_WARNING : FRAME_STEP,
			   str_of(text));
	else
		dprintf(r->log, "%s\n", text_inert(&scratch, str_of(text), TEXT_MANY_LINES));
}

static void announce(const struct runner *runner, const char *run)
{
	struct supervisor_reporter *r = (struct supervisor_reporter *)runner->ws->report;
	struct err e;

	if (r->launcher < 0)
		return;
	if (!unawaited_add(runner->ws, run, runner->caller->id, &e))
		report_warning(&r->reporter, "name this run when you wait for it: %s", e.text);
	r->log = open(record_path(runner->ws, run, "supervisor.log"),
		      O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
	frame_send(r->launcher, FRAME_READY, str_of(run));
	fd_close(&r->launcher);
}

/* Whoever reads the launcher's output, or waits for one of its locks, must not wait for this. */
static bool leave_launcher(const struct runner *runner, int pipe_end, struct err *e)
{
	interrupt_forget();
	fd_keep_only(pipe_end, runner->parent ? runner->parent_lifeline : -1);

	auto_close int null = open("/dev/null", O_RDWR | O_CLOEXEC);
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (dup2(null, fd) < 0)
			return err_errno(e, "cannot open /dev/null");
	return chdir(runner->ws->root) == 0 || err_errno(e, "cannot enter %s", runner->ws->root);
}

static _Noreturn void supervise(struct runner *runner, int pipe_end, detached_work *work,
				void *context)
{
	struct supervisor_reporter r = {{pass_message}, pipe_end, -1};
	struct workspace *ws = runner->ws;
	struct err e;

	ws->report = &r.reporter;
	runner->on_started = announce;
	runner->detached = true;
	if (leave_launcher(runner, pipe_end, &e) && work(context, &e))
		_exit(EXIT_SUCCESS);
	if (r.launcher >= 0)
		frame_send(r.launcher, FRAME_REFUSED,
			   str_of(str_format(ws->arena, "%c%s", e.kind, e.text)));
	else
		report_warning(ws->report, "%s", e.text);
	_exit((int)e.kind);
}

static bool await_readiness(const struct workspace *ws, int pipe_end, const char **run,
			    struct err *e)
{
	struct str bytes;

	for (int type; frame_receive(ws->arena, pipe_end, &type, &bytes);) {
		if (type == FRAME_READY) {
			*run = bytes.ptr;
			return true;
		}
		if (type == FRAME_REFUSED)
			return err_set(e, (unsigned char)bytes.ptr[0], "%s", bytes.ptr + 1);
		ws->report->message(ws->report,
				    type == FRAME_WARNING ? REPORT_WARNING : REPORT_STEP,
				    bytes.ptr);
	}
	return err_set(e, ERR_FAILED,
		       "the supervisor ended before it was ready; see `dacli runs list`");
}

bool detach(struct runner *runner, detached_work *work, void *context, const char **run,
	    struct err *e)
{
	int ends[2];

	indexes_close(runner->ws);
	if (pipe2(ends, O_CLOEXEC) < 0)
		return err_errno(e, "cannot make a pipe");

	auto_close int reading = ends[0];
	auto_close int writing = ends[1];
	pid_t go_between = fork();

	/* Forked twice, so that it is nobody's child to reap, and can never gain a terminal. */
	if (go_between == 0) {
		if (setsid() >= 0 && fork() == 0)
			supervise(runner, writing, work, context);
		_exit(EXIT_SUCCESS);
	}
	if (go_between < 0)
		return err_errno(e, "cannot start a supervisor");
	fd_close(&writing);
	TEMP_FAILURE_RETRY(waitpid(go_between, NULL, 0));
	return await_readiness(runner->ws, reading, run, e);
}
