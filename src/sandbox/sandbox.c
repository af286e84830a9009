#include "sandbox/sandbox.h"

#include <assert.h>
#include <limits.h>
#include <sys/param.h>
#include <sys/socket.h>

#include "base/clock.h"
#include "base/env.h"
#include "base/fs.h"
#include "base/interrupt.h"
#include "sandbox/backend.h"
#include "sandbox/bwrap.h"
#include "sandbox/init.h"
#include "sandbox/landlock.h"
#include "sandbox/system.h"

enum {
	GRACE_MS = 2000,

	EARLY_OUTPUT_BYTES = 500,
};

/* Each stage of stopping gets GRACE_MS before the next. */
enum stage {
	RUNNING,
	ASKED_TO_STOP,
	KILLED,
};

struct supervision {
	const struct sandbox_job *job;
	struct proc proc;
	int control; /* the socket to init */
	enum stage stage;
	enum sandbox_ending ending;
	int64_t started, last_output, last_redraw, deadline;
	struct buf early_output; /* where a back end says why it could not start */
	const char *scratch;	 /* or NULL */
};

static void on_output(void *context, enum proc_stream stream, struct str bytes)
{
	struct supervision *s = context;

	s->last_output = clock_steady_ms();
	buf_add(&s->early_output,
		str_slice(bytes, 0, MIN(bytes.len, EARLY_OUTPUT_BYTES - s->early_output.len)));
	if (s->job->sink)
		s->job->sink(s->job->context, stream, bytes);
}

static int64_t idle_deadline(const struct supervision *s)
{
	bool limited = s->job->idle_s && s->stage == RUNNING;

	return limited ? s->last_output + (int64_t)s->job->idle_s * 1000 : INT64_MAX;
}

static int64_t requested_stop(const struct supervision *s)
{
	bool may_ask = s->job->stop_at && s->stage == RUNNING;

	return may_ask ? s->job->stop_at(s->job->context) : INT64_MAX;
}

static enum sandbox_ending reason_to_stop(const struct supervision *s, bool interrupted,
					  int64_t now)
{
	if (interrupted)
		return ENDED_BY_INTERRUPT;
	if (now >= requested_stop(s))
		return ENDED_BY_REQUEST;
	if (now >= s->deadline)
		return ENDED_BY_TIMEOUT;
	if (now >= idle_deadline(s))
		return ENDED_BY_SILENCE;
	return ENDED_BY_ITSELF;
}

static void enforce_limits(struct supervision *s, bool interrupted)
{
	int64_t now = clock_steady_ms();

	if (s->stage == RUNNING) {
		s->ending = reason_to_stop(s, interrupted, now);
		if (s->ending == ENDED_BY_ITSELF)
			return;
		send(s->control, "", 1, MSG_NOSIGNAL);
	} else if (now < s->deadline) {
		return;
	} else if (s->stage == ASKED_TO_STOP) {
		shutdown(s->control, SHUT_WR);
	} else {
		proc_abandon(&s->proc);
	}
	s->stage = s->stage == RUNNING ? ASKED_TO_STOP : KILLED;
	s->deadline =
		now + (s->stage == ASKED_TO_STOP && s->job->grace_ms ? s->job->grace_ms : GRACE_MS);
}

void sandbox_job_watch(struct sandbox_job *job, int fd, void (*on_readable)(void *context),
		       void *context)
{
	assert(job->watch_count < SANDBOX_MAX_WATCHES);
	job->watches[job->watch_count++] = (struct sandbox_watch){fd, on_readable, context};
}

static void supervise(struct supervision *s)
{
	const struct sandbox_job *job = s->job;

	while (s->proc.pid) {
		struct pollfd fds[PROC_MAX_WATCHES];
		size_t count = job->watch_count;
		int64_t now = clock_steady_ms();
		int64_t next_redraw = job->activity ? report_redraw(job->report, job->activity,
								    s->started, &s->last_redraw)
						    : INT64_MAX;
		bool may_interrupt = s->stage == RUNNING && !job->outlasts_interrupt;
		int64_t next_stop = requested_stop(s);
		int64_t wake = MIN(MIN(s->deadline, idle_deadline(s)), MIN(next_stop, next_redraw));

		for (size_t i = 0; i < count; i++)
			fds[i] = (struct pollfd){job->watches[i].fd, POLLIN};
		fds[count] = (struct pollfd){may_interrupt ? interrupt_fd() : -1, POLLIN};
		proc_pump(&s->proc, on_output, s, fds, count + 1,
			  (int)MAX(0, MIN(wake - now, INT_MAX)));
		for (size_t i = 0; i < count; i++)
			if (fds[i].revents)
				job->watches[i].on_readable(job->watches[i].context);
		if (s->proc.pid)
			enforce_limits(s, fds[count].revents);
	}
	if (job->activity)
		report_undraw(job->report);
}

/* bwrap and init start unconfined, so the loader must not obey what is meant for the command. */
static strv launcher_environment(struct arena *a, const strv *of_command)
{
	/* In case dacli needs its own to start. A relative entry would name the run's checkout. */
	const char *libraries = env_absolute_folders(a, "LD_LIBRARY_PATH", NULL);
	strv env = {0};

	if (libraries && env_get(of_command, "LD_LIBRARY_PATH"))
		env_set(a, &env, "LD_LIBRARY_PATH", libraries);
	vec_each (entry, of_command)
		strv_push(a, &env, str_format(a, SANDBOX_ENV_WRAPPER "%s", *entry));
	return env;
}

static bool start(struct supervision *s, struct err *e)
{
	const struct launch_plan *plan = s->job->plan;
	struct arena *a = plan->arena;
	bool landlock = !plan->unconfined && backend_in_use() == BACKEND_LANDLOCK;
	strv argv = {0};
	strv env = {0};
	int ends[2];

	strv_extend(a, &env, plan->env.items);
	if (!plan->unconfined && !landlock && !bwrap_prefix(plan, &argv, e))
		return false;
	strv_extend(a, &argv, ARGV(own_executable(a), SANDBOX_INIT_FLAG));
	if (landlock && !landlock_prepare(plan, &argv, &env, &s->scratch, e))
		return false;
	strv_extend(a, &argv, plan->argv.items);
	env = launcher_environment(a, &env);
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return err_errno(e, "cannot make a socket pair");
	s->control = ends[0];

	auto_close int init_end = ends[1];
	const struct proc_spec spec = {
		.argv = argv.items,
		.env = env.items ? env.items : (const char *const[]){NULL},
		.cwd = plan->cwd,
		.input = s->job->input,
		.merge_output = s->job->merge_output,
		.extra_fd = &init_end,
	};
	return proc_start(&spec, &s->proc, e);
}

bool sandbox_was_cut_short(const struct sandbox_result *result)
{
	return result->ending != ENDED_BY_ITSELF || result->code;
}

bool sandbox_run(const struct sandbox_job *job, struct sandbox_result *result, struct err *e)
{
	struct supervision s = {.job = job, .control = -1, .early_output = {job->plan->arena}};
	struct err left_behind;
	char ready;

	s.started = s.last_output = clock_steady_ms();
	s.deadline = s.started + (int64_t)job->timeout_s * 1000;
	bool started = start(&s, e);
	auto_close int control = s.control;
	if (started)
		supervise(&s);
	if (s.scratch) /* init removes it too, in case this process is killed */
		fs_remove_tree(s.scratch, &left_behind);
	if (!started)
		return false;
	*result = (struct sandbox_result){s.ending, proc_exit_code(s.proc.status),
					  clock_steady_ms() - s.started};
	return recv(control, &ready, 1, MSG_DONTWAIT) == 1 ||
	       err_set(e, ERR_FAILED,
		       "the sandbox did not start: %.*s; `dacli sandbox try true` tests it",
		       STR_ARG(str_trim(buf_str(&s.early_output))));
}
