#include "run/supervisor.h"

#include <signal.h>

#include "base/clock.h"
#include "base/fs.h"
#include "base/text.h"
#include "run/control.h"
#include "run/cooldown.h"
#include "run/denials.h"
#include "run/notices.h"
#include "run/provider_keys.h"
#include "run/pulse.h"
#include "run/record.h"
#include "run/remote/relay.h"
#include "run/run_record.h"
#include "run/watchdog.h"

enum {
	REASON_COLUMNS = 240
};

struct supervisor {
	struct transcript transcript;
	struct station station;
	struct broker_site site;
	struct broker broker;
	const char *broker_socket;
	struct activity activity;
	struct pulse_file pulse;
	struct sandbox_job *job;
	struct watchdog watchdog;
	enum stop_cause stop;
	const char *stop_reason;
};

void supervisor_watch(struct supervisor *s, int fd, void (*on_readable)(void *context),
		      void *context)
{
	sandbox_job_watch(s->job, fd, on_readable, context);
}

void supervisor_stop(struct supervisor *s, enum stop_cause cause, const char *reason)
{
	if (s->stop)
		return;
	s->stop = cause;
	s->stop_reason = reason;
}

static void on_output(void *context, enum proc_stream stream, struct str bytes)
{
	station_output(&((struct supervisor *)context)->station, stream, bytes);
}

static void on_relayed_output(void *context, enum proc_stream stream, struct str bytes)
{
	transcript_add(&((struct supervisor *)context)->transcript, stream, bytes);
}

static int64_t stop_at(void *context)
{
	struct supervisor *s = context;
	const struct stream *stream = &s->transcript.stream;
	int64_t deadline = watchdog_check(&s->watchdog);

	s->activity.tokens = stream->output_tokens;
	s->activity.tool = stream->tool[0] ? stream->tool : NULL;
	pulse_write(&s->pulse, &s->activity);
	return s->stop ? 0 : deadline;
}

static const char *provider_reason(struct arena *a, const struct adapter *adapter,
				   enum provider_failure failure, const char *said)
{
	static const char *const TROUBLES[FAILURE_UNKNOWN + 1] = {
		[FAILURE_POLICY_REFUSAL] = "was refused under its provider's policy",
		[FAILURE_PERMANENT_INPUT] = "sent a request that its provider rejects",
		[FAILURE_AUTHENTICATION] = "is not logged in",
		[FAILURE_QUOTA_EXHAUSTED] = "is out of quota",
		[FAILURE_RATE_LIMIT] = "is rate limited",
		[FAILURE_UNAVAILABLE] = "cannot get an answer from its provider",
		[FAILURE_UNKNOWN] = "reported an error",
	};
	const char *login = adapter_get(adapter, "login_command");
	const char *advice = login_left_behind(adapter);
	strv variables = provider_key_names(adapter);
	struct buf reason = {a};

	buf_printf(&reason, "%s%s%s", TROUBLES[failure], *said ? ": " : "", said);
	if (failure == FAILURE_AUTHENTICATION && variables.len)
		buf_printf(&reason,
			   "; its provider's key comes from %s, so export that and try again",
			   strv_summary(a, &variables));
	else if (failure == FAILURE_AUTHENTICATION && login)
		buf_printf(&reason, "; log in with `%s`, then try again", login);
	else if (failure == FAILURE_AUTHENTICATION && adapter_login_path(adapter))
		buf_printf(&reason, "; log in with its own CLI, then try again");
	else if (failure == FAILURE_AUTHENTICATION)
		buf_printf(&reason, "; a run's HOME is empty, so give runtime %s a login_file",
			   adapter->name);
	if (failure == FAILURE_AUTHENTICATION && advice)
		buf_printf(&reason, ". %s", advice);
	if (failure == FAILURE_UNAVAILABLE && strcasestr(said, "certificate"))
		buf_printf(
			&reason,
			"; if its settings name a certificate file, open that with sandbox_read");
	return buf_text(&reason);
}

static const char *exit_meaning(const struct supervisor *s, const struct run_result *result)
{
	return adapter_exit_meaning(&s->watchdog.request->launch->adapter, result->exit.code);
}

/* The sandbox reports a signal as a shell does, so an exit with that status reads the same. */
static const char *signal_note(struct arena *a, int code)
{
	int number = code - 128;

	return number > 0 && number <= SIGSYS ? str_format(a, " (%s)", strsignal(number)) : "";
}

static const char *reason_for(struct arena *a, const struct supervisor *s,
			      const struct run_result *result)
{
	const struct sandbox_job *job = s->job;
	const struct sandbox_result *exit = &result->exit;
	const struct stream *stream = &result->stream;
	const char *said =
		stream->failed || stream->retries ? stream->message : s->transcript.last_line;

	if (result->stop == STOP_PROVIDER)
		said = str_or(s->watchdog.said, said);
	said = text_excerpt(a, str_of(said), REASON_COLUMNS);
	if (result->failure == FAILURE_POLICY_REFUSAL && !stream->failure &&
	    exit->code == ERR_REFUSED)
		return str_format(a, "exited with status %d, a refusal%s%s", exit->code,
				  *said ? ": " : "", said);
	if (result->failure && (result->failure != FAILURE_UNKNOWN || stream->failed))
		return provider_reason(a, &s->watchdog.request->launch->adapter, result->failure,
				       said);
	switch (exit->ending) {
	case ENDED_BY_TIMEOUT:
		return str_format(a, "timed out after %s",
				  duration_format(a, job->timeout_s * 1000LL));
	case ENDED_BY_SILENCE:
		return str_format(a, "printed nothing for %s",
				  duration_format(a, job->idle_s * 1000LL));
	case ENDED_BY_REQUEST:
		return s->stop_reason;
	case ENDED_BY_INTERRUPT:
		return "was interrupted";
	default:
		break;
	}
	if (stream->failed)
		return str_format(a, "reported an error: %s", said);
	if (str_equal(exit_meaning(s, result), "ok"))
		return NULL;
	return str_format(a, "exited with status %d%s%s%s", exit->code, signal_note(a, exit->code),
			  *said ? ": " : "", said);
}

/* A CLI that has no events, or dies before its first, leaves only its last line to go by. */
static enum provider_failure failure_named(const struct transcript *t)
{
	if (t->stream.failure || t->stream.finished || t->stream.turns)
		return t->stream.failure;

	enum provider_failure failure = t->stream.decoder ? failure_classify(0, t->last_line)
							  : failure_classify_output(t->last_line);
	return failure == FAILURE_UNKNOWN ? FAILURE_NONE : failure;
}

/* The runtime's `exit_codes` speak only where its events name no cause. */
static enum provider_failure failure_at_exit(const struct supervisor *s,
					     const struct run_result *result)
{
	const char *meaning = exit_meaning(s, result);
	int declared = str_index(failure_names, meaning);

	if (declared > 0 && (!result->stream.failure || result->stream.failure == FAILURE_UNKNOWN))
		return (enum provider_failure)declared;
	return result->stream.failed || !str_equal(meaning, "ok") ? failure_named(&s->transcript)
								  : FAILURE_NONE;
}

/*
 * An agent that has given its result is judged by that, whichever timer then ended it. But an error
 * at its time or idle limit is its answer to being stopped, as Gemini CLI's "cancelled" is.
 */
static void settle(struct arena *a, const struct supervisor *s, struct run_result *result)
{
	struct sandbox_result *exit = &result->exit;
	const struct stream *stream = &result->stream;

	result->stream = s->transcript.stream;
	result->stop = exit->ending == ENDED_BY_REQUEST ? s->stop : STOP_NONE;
	if (stream->finished && !result->stop && exit->ending != ENDED_BY_ITSELF &&
	    exit->ending != ENDED_BY_INTERRUPT &&
	    (!stream->failed || exit->ending == ENDED_BY_REQUEST)) {
		report_step(s->job->report,
			    "%s: the agent lingered after its result, and was ended",
			    s->activity.phase);
		exit->ending = ENDED_BY_ITSELF;
		exit->code = 0;
	}
	if (exit->ending == ENDED_BY_ITSELF)
		result->failure = failure_at_exit(s, result);
	if (result->failure && !stream->failure)
		result->stream.retry_after_s = failure_retry_after(s->transcript.last_line);
	if (result->stop == STOP_PROVIDER)
		result->failure = s->watchdog.failure;
	/* It was sleeping until its next retry, or that one got no answer. */
	if (exit->ending == ENDED_BY_SILENCE && failure_pauses(stream->failure)) {
		result->stop = STOP_PROVIDER;
		result->failure = stream->failure;
	}
	result->reason = reason_for(a, s, result);
}

/* Whatever it printed, its end was not seen. A stop that was asked for still names the outcome. */
static void settle_loss(struct arena *a, const char *why, struct run_result *result)
{
	const char *loss = str_format(a, "lost its node %s: %s", result->where.node, why);

	if (result->stop || result->exit.ending == ENDED_BY_INTERRUPT) {
		result->reason =
			str_format(a, "%s, and %s", str_or(result->reason, "was ended"), loss);
		return;
	}
	result->lost = true;
	result->reason = loss;
	result->failure = FAILURE_NONE;
	result->exit.ending = ENDED_BY_ITSELF;
}

static bool run_here(struct supervisor *s, const struct launch_plan *plan,
		     struct run_result *result, struct err *e)
{
	s->job->sink = on_output;
	return station_open(&s->station, plan, s->job, e) &&
	       broker_start(&s->site, s->broker_socket, &s->broker, e) &&
	       sandbox_run(s->job, &result->exit, e);
}

/* The broker is forked before any output comes, lest it keep a copy of the buffers for that. */
static bool on_remote_start(void *context, const struct station_facts *facts, struct err *e)
{
	struct supervisor *s = context;

	s->site.checkout = facts->checkout;
	return run_record_station(s->watchdog.request, s->station.order, facts, e) &&
	       fs_mkdirs(s->station.runner->slot.gate, e) &&
	       broker_start(&s->site, s->broker_socket, &s->broker, e);
}

static bool run_there(struct supervisor *s, const char **lost, struct run_result *result,
		      struct err *e)
{
	const struct order *order = s->station.order;
	struct relay relay = {
		s->station.runner, order->launch.executor, {*order}, &s->transcript, s,
		on_remote_start,   s->broker_socket};

	s->job->sink = on_relayed_output;
	s->station.login.vault =
		s->station.runner->slot.vault; /* for the broker; it holds no login */

	bool ran = relay_run(&relay, s->job, &result->exit, e);
	result->where = relay.where;
	result->harvest = relay.harvest;
	result->blocked_file = relay.blocker;
	*lost = relay.lost;
	return ran;
}

bool supervisor_run(const struct run_request *request, const struct lease *lease,
		    const struct order *order, const struct launch_plan *plan,
		    struct run_result *result, struct err *e)
{
	const struct runner *runner = request->runner;
	struct workspace *ws = runner->ws;
	const char *log = record_path(ws, result->id, "transcript.log");
	const char *lost = NULL;
	struct supervisor s = {.activity.phase = request->phase,
			       .broker_socket = broker_socket_in(ws->arena, runner->slot.gate)};
	struct sandbox_job job = {
		.timeout_s = order->timeout_s,
		.idle_s = order->idle_s,
		.context = &s,
		.stop_at = stop_at,
		.report = ws->report,
		.activity = &s.activity,
	};

	s.job = &job;
	s.station = (struct station){runner, order, &s.transcript};
	s.watchdog = (struct watchdog){request, &s, &s.transcript.stream};
	s.site = (struct broker_site){ws,
				      &request->worker->actor,
				      result->id,
				      runner->slot.checkout.tree,
				      runner->serve,
				      &s.station.login};
	if (!transcript_open(ws->arena, log, order->launch.adapter.usage_format,
			     &runner->slot.vault->secrets, &s.transcript, e))
		return false;

	bool ok = watchdog_open(&s.watchdog, lease, e);
	control_serve(runner->control, &s, &job.grace_ms);
	notices_announce(request, s.watchdog.ledger.accounts.len > 0);
	pulse_open(&s.pulse, ws->arena, runner->slot.checkout.dir, result->id);
	ok = ok && (plan ? run_here(&s, plan, result, e) : run_there(&s, &lost, result, e));
	pulse_close(&s.pulse);
	broker_stop(&s.broker);
	station_close(&s.station);
	transcript_close(&s.transcript);
	watchdog_close(&s.watchdog);
	settle(ws->arena, &s, result);
	if (lost)
		settle_loss(ws->arena, lost, result);
	else if (result->failure == FAILURE_AUTHENTICATION && result->where.node)
		result->reason =
			str_format(ws->arena, "on node %s %s", result->where.node, result->reason);
	if (ok && plan && result->reason)
		denials_report_log(runner, plan, log);
	return ok;
}
