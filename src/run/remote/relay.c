#include "run/remote/relay.h"

#include <limits.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/interrupt.h"
#include "run/remote/exchange.h"
#include "store/config.h"

enum {
	PLACE_AGAIN_MS = 250,
	FEWEST_TRIES = 5,
	MAX_DOUBLINGS = 3,
	WORTH_MENTION_MS = 2000,
	FAREWELL_MS = 3000,
	/* For git's work on a node, which has beats and no other limit. */
	CHORE_MS = 60 * 60 * 1000,
	JOB_MARGIN_S = 10 * 60,
	EXIT_LOST = 255,
};

/* A shell's codes for a program that it cannot start, and srun's; also an older dacli's usage. */
static const int NO_WORKER_CODES[] = {2, 126, 127};

/* What a wait needs to know, over all tries. */
struct timers {
	int64_t silence_ms, setup_ms;
	int64_t place_at, beat_at, mention_at, last_redraw;
	int64_t stop_by;
};

static int64_t stage_deadline(const struct exchange *x, const struct timers *t)
{
	switch (x->stage) {
	case EXCHANGE_QUEUED:
		return x->stage_ms + x->relay->executor->start_timeout_s * 1000LL;
	case EXCHANGE_GREETED:
	case EXCHANGE_PREPARING:
		return x->stage_ms + t->setup_ms + CHORE_MS;
	case EXCHANGE_RUNNING: /* the worker enforces the limit itself, unless it is at fault */
		return MIN(t->stop_by, x->stage_ms + x->relay->mission.order.timeout_s * 1000LL +
					       t->silence_ms + FAREWELL_MS + FAREWELL_MS);
	case EXCHANGE_RETURNING:
		return x->stage_ms + CHORE_MS;
	default:
		return INT64_MAX;
	}
}

static int64_t silence_deadline(const struct exchange *x, const struct timers *t)
{
	return x->stage >= EXCHANGE_GREETED ? x->link.heard_ms + t->silence_ms : INT64_MAX;
}

static int64_t requested_stop(const struct exchange *x)
{
	bool may_ask = x->job->stop_at && !x->asked && x->stage <= EXCHANGE_RUNNING;

	return may_ask ? x->job->stop_at(x->job->context) : INT64_MAX;
}

static int64_t redraw(const struct exchange *x, struct timers *t)
{
	const struct sandbox_job *job = x->job;
	const struct relay *r = x->relay;
	int64_t since = x->asked_for_ms + (r->where.started ? r->where.queued_ms : 0);

	if (!job->activity)
		return INT64_MAX;
	if (!r->where.started && clock_steady_ms() >= t->mention_at) {
		t->mention_at = INT64_MAX;
		report_step(job->report, "%s: queued on executor %s", job->activity->phase,
			    r->executor->name);
	}

	struct activity shown = *job->activity;
	if (!r->where.started)
		shown.tool = "queued";
	return MIN(report_redraw(job->report, &shown, since, &t->last_redraw),
		   r->where.started ? INT64_MAX : t->mention_at);
}

/* Waits for the first thing that needs attention, and serves the descriptors that are ready. */
static bool await_event(struct exchange *x, struct timers *t, bool *interrupted, struct err *e)
{
	enum {
		INTERRUPT,
		CALLS,
		PACKER_INPUT,
		PACKER_OUTPUT,
		PACKER_ERRORS,
		PACKER_EXIT,
		FIRST_WATCH
	};
	const struct sandbox_job *job = x->job;
	const struct proc *packer = &x->packer;
	bool room = downlink_has_room(&x->link);
	bool packing = room && packer->pid;
	struct pollfd fds[FIRST_WATCH + SANDBOX_MAX_WATCHES] = {
		[INTERRUPT] = {x->asked ? -1 : interrupt_fd(), POLLIN},
		[CALLS] = {room ? x->tunnel.events : -1, POLLIN},
		[PACKER_INPUT] = {packing ? packer->in : -1, POLLOUT},
		[PACKER_OUTPUT] = {packing ? packer->out[PROC_STDOUT] : -1, POLLIN},
		[PACKER_ERRORS] = {packing ? packer->out[PROC_STDERR] : -1, POLLIN},
		[PACKER_EXIT] = {packing ? packer->pidfd : -1, POLLIN},
	};
	int64_t wake = MIN(stage_deadline(x, t), silence_deadline(x, t));
	const int64_t others[] = {requested_stop(x), redraw(x, t),
				  x->stage == EXCHANGE_UNPLACED ? t->place_at : INT64_MAX,
				  x->stage >= EXCHANGE_GREETED ? t->beat_at : INT64_MAX};

	for (size_t i = 0; i < COUNT_OF(others); i++)
		wake = MIN(wake, others[i]);
	for (size_t i = 0; i < job->watch_count; i++)
		fds[FIRST_WATCH + i] = (struct pollfd){job->watches[i].fd, POLLIN};
	downlink_wait(&x->link, fds, FIRST_WATCH + job->watch_count, wake);
	for (size_t i = 0; i < job->watch_count; i++)
		if (fds[FIRST_WATCH + i].revents)
			job->watches[i].on_readable(job->watches[i].context);
	if (fds[CALLS].revents)
		tunnel_serve(&x->tunnel);
	*interrupted = fds[INTERRUPT].revents;
	return !packing || exchange_supply(x, e);
}

static bool place(struct exchange *x, struct timers *t, struct err *e)
{
	const struct relay *r = x->relay;

	if (x->stage != EXCHANGE_UNPLACED || clock_steady_ms() < t->place_at)
		return true;
	t->place_at = clock_steady_ms() + PLACE_AGAIN_MS;
	if (!executor_place(r->runner->ws, r->executor, &x->placement, e))
		return false;
	if (!x->placement.argv.len)
		return true;
	exchange_enter(x, EXCHANGE_QUEUED);
	return downlink_start(&x->link, &x->placement, e);
}

/* Only an agent that has started leaves anything worth waiting for. */
static bool is_abandoned(const struct exchange *x)
{
	return x->asked && (x->stage < EXCHANGE_RUNNING || !x->relay->mission.order.run);
}

static void pass_on_requests(struct exchange *x, struct timers *t, bool interrupted)
{
	int64_t now = clock_steady_ms();

	if (interrupted || now >= requested_stop(x)) {
		x->asked = interrupted ? ENDED_BY_INTERRUPT : ENDED_BY_REQUEST;
		t->stop_by = now + x->job->grace_ms + t->silence_ms + FAREWELL_MS + FAREWELL_MS;
		downlink_send(&x->link,
			      &(struct wire_message){MESSAGE_STOP, .number = x->job->grace_ms});
	}
	if (now >= t->beat_at && x->stage >= EXCHANGE_GREETED) {
		t->beat_at = now + wire_beat_ms(t->silence_ms);
		if (!x->link.queued.len)
			downlink_send(&x->link, &(struct wire_message){MESSAGE_BEAT});
	}
}

enum try_end {
	TRY_OVER,    /* it is done, or was called off */
	TRY_DROPPED, /* the node went away, and another may do */
	TRY_FAILED,
};

static enum try_end judge_exit(const struct exchange *x, struct err *e)
{
	const char *ending = downlink_ending(x->relay->runner->ws->arena, &x->link);
	int code = proc_exit_code(x->link.proc.status);

	for (size_t i = 0; x->stage == EXCHANGE_QUEUED && i < COUNT_OF(NO_WORKER_CODES); i++) {
		if (code != NO_WORKER_CODES[i])
			continue;
		err_format(e, ERR_REFUSED,
			   "no worker started (%s); install dacli " DACLI_VERSION
			   " there, or give the executor its path with --program",
			   ending);
		return TRY_FAILED;
	}
	err_format(e, ERR_FAILED, "%s (%s)",
		   x->stage == EXCHANGE_QUEUED ? "no worker answered" : "the connection ended",
		   ending);
	return TRY_DROPPED;
}

static enum try_end judge_delay(const struct exchange *x, struct err *e)
{
	const struct executor *executor = x->relay->executor;
	struct arena *a = x->relay->runner->ws->arena;
	const char *said = downlink_last_words(a, &x->link);

	if (x->stage != EXCHANGE_QUEUED) {
		err_format(e, ERR_FAILED, "it went on past its time");
		return TRY_DROPPED;
	}
	err_format(
		e, ERR_FAILED,
		"no worker answered in %s%s%s%s; see what holds it up, or raise start_timeout in "
		"the executor's file",
		duration_format(a, executor->start_timeout_s * 1000LL), *said ? " (" : "", said,
		*said ? ")" : "");
	/* A second job would only join the end of the same queue. */
	return executor->hosts.len > 1 ? TRY_DROPPED : TRY_FAILED;
}

static enum try_end converse(struct exchange *x, struct timers *t, struct err *e)
{
	struct arena *a = x->relay->runner->ws->arena;
	bool interrupted;

	while (place(x, t, e) && await_event(x, t, &interrupted, e)) {
		int64_t now = clock_steady_ms(); /* before the reading, which may take long */

		if (!exchange_read(x, e))
			break;
		if (x->stage == EXCHANGE_DONE)
			return TRY_OVER;
		pass_on_requests(x, t, interrupted);
		if (is_abandoned(x))
			return TRY_OVER;
		if (x->stage != EXCHANGE_UNPLACED && !x->link.proc.pid)
			return judge_exit(x, e);
		if (now >= silence_deadline(x, t)) {
			err_format(e, ERR_FAILED, "it was silent for %s",
				   duration_format(a, t->silence_ms));
			return TRY_DROPPED;
		}
		if (now >= stage_deadline(x, t))
			return judge_delay(x, e);
	}
	return TRY_FAILED;
}

static void explain_loss(const struct exchange *x)
{
	struct relay *r = x->relay;
	struct arena *a = r->runner->ws->arena;

	if (x->stage != EXCHANGE_DONE && r->where.cache && exchange_writes(x))
		strv_push(a, &r->harvest.left_out,
			  whereabouts_of_files(a, &r->where, r->mission.order.run));
	/* Only the scheduler knows whether it was preemption, a time limit or someone's wish. */
	if (r->lost && *downlink_last_words(a, &x->link))
		r->lost = str_format(a, "%s (%s)", r->lost, downlink_last_words(a, &x->link));
}

static enum try_end try_a_node(struct exchange *x, struct timers *t, struct err *e)
{
	struct relay *r = x->relay;
	const struct workspace *ws = r->runner->ws;

	downlink_init(&x->link);

	enum try_end end = tunnel_open(&x->tunnel, (struct wire_sink){downlink_send, &x->link}, e)
				   ? converse(x, t, e)
				   : TRY_FAILED;
	r->where.node = str_or(r->where.node, x->placement.order.host);
	if (x->stage == EXCHANGE_RUNNING)
		*x->result = (struct sandbox_result){.code = EXIT_LOST,
						     .elapsed_ms = clock_steady_ms() - x->stage_ms};
	if (x->asked && x->stage != EXCHANGE_DONE)
		x->result->ending = x->asked;
	explain_loss(x);
	tunnel_close(&x->tunnel);
	proc_abandon(&x->packer);
	pack_spool_close(&x->spool);
	downlink_close(&x->link, x->stage == EXCHANGE_DONE || x->failed_there ? FAREWELL_MS : 0);
	placement_release(ws, &x->placement, end == TRY_DROPPED || r->lost);
	return end;
}

static struct placement placement_of(const struct relay *r, const struct timers *t)
{
	const struct order *order = &r->mission.order;
	int64_t limit_s = order->timeout_s + t->setup_ms / 1000 + JOB_MARGIN_S;

	return placement_for(
		str_format(r->runner->ws->arena, "dacli-%s", str_or(order->run, "check")),
		(int)MIN(limit_s, INT_MAX));
}

/* Until the command has started nothing is spent, so another node can simply be tried. */
static bool try_nodes(struct relay *r, const struct sandbox_job *job, struct sandbox_result *result,
		      struct timers *t, struct err *e)
{
	const struct workspace *ws = r->runner->ws;
	const int64_t began = clock_steady_ms();
	const bool only_greets = !r->mission.order.run && !r->mission.check;
	const size_t most = only_greets ? 1 : MAX(FEWEST_TRIES, r->executor->hosts.len + 1);
	enum try_end end = TRY_DROPPED;

	for (size_t tries = 0; end == TRY_DROPPED && tries < most && !r->where.started; tries++) {
		struct exchange x = {r,
				     job,
				     result,
				     placement_of(r, t),
				     .spool = {&r->runner->repo, r->runner->slot.checkout.dir, -1},
				     .asked_for_ms = began};

		if (tries) {
			report_warning(ws->report, "trying executor %s again: %s%s%s",
				       r->executor->name, str_or(r->where.node, ""),
				       r->where.node ? ": " : "", e->text);
			t->place_at = clock_steady_ms() +
				      (PLACE_AGAIN_MS << MIN(tries - 1, MAX_DOUBLINGS));
		}
		r->where.node = NULL;
		end = try_a_node(&x, t, e);
	}
	if (!r->where.started)
		r->where.queued_ms = clock_steady_ms() - began;
	return end == TRY_OVER;
}

bool relay_run(struct relay *r, const struct sandbox_job *job, struct sandbox_result *result,
	       struct err *e)
{
	const struct workspace *ws = r->runner->ws;
	struct timers t = {
		.silence_ms = config_number(ws, CONFIG_NODE_TIMEOUT) * 1000LL,
		.setup_ms = r->mission.order.setup
				    ? config_number(ws, CONFIG_CHECK_TIMEOUT) * 1000LL
				    : 0,
		.mention_at = clock_steady_ms() + WORTH_MENTION_MS,
		.stop_by = INT64_MAX,
	};

	*result = (struct sandbox_result){0};
	r->where = (struct whereabouts){r->executor->name, .used.gpu_bytes = -1};
	if (!mission_complete(r->runner, &r->mission, e))
		return false;

	bool over = try_nodes(r, job, result, &t, e);
	if (job->activity)
		report_undraw(job->report);
	if (!over && r->where.started)
		r->lost = str_dup(ws->arena, str_of(e->text));
	if (over || r->lost)
		return true;
	return err_wrap(e, "executor %s%s%s", r->executor->name, r->where.node ? ", on " : "",
			str_or(r->where.node, ""));
}

bool relay_greet(struct workspace *ws, const struct executor *x, struct greeting *g, struct err *e)
{
	struct relay r = {&(struct runner){ws}, x};
	struct sandbox_result result;

	if (!relay_run(&r, &(struct sandbox_job){0}, &result, e))
		return false;
	*g = (struct greeting){r.where.node, DACLI_VERSION, r.sandbox};
	return !result.ending || err_set(e, ERR_INTERRUPTED, "interrupted");
}
