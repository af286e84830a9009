#include "run/watchdog.h"

#include "base/clock.h"
#include "run/cooldown.h"
#include "run/record.h"
#include "store/config.h"
#include "store/governor.h"

/* One is allowed, because a CLI answers a first 401 by refreshing its login. */
enum {
	HOPELESS_RETRIES = 2
};

static void stop_for_tokens(const struct watchdog *w, long long limit, const char *owner)
{
	struct arena *a = w->request->runner->ws->arena;

	supervisor_stop(
		w->supervisor, STOP_BUDGET,
		str_equal(owner, w->run)
			? str_format(a, "used up its %lld output tokens", limit)
			: str_format(a, "used up the %lld output tokens that it shares with run %s",
				     limit, owner));
}

static void on_empty_account(void *context)
{
	struct watchdog *w = context;

	w->empty = ledger_take_empty(&w->ledger);
}

static const char *loop_of(const struct run_request *request, const struct lease *lease)
{
	return lease->ancestors.len
		       ? record_value(request->runner->ws, lease->ancestors.items[0], "loop")
		       : request->runner->loop;
}

bool watchdog_limits_tokens(const struct run_request *request, const struct lease *lease)
{
	const struct workspace *ws = request->runner->ws;
	const char *loop = loop_of(request, lease);
	struct err damaged;
	struct governor g;

	return request->launch->token_limit || lease->budget ||
	       ledger_tightest(ws, &lease->ancestors).limit ||
	       (loop && governor_load(ws, loop, &g, &damaged) && g.window_tokens);
}

bool watchdog_open(struct watchdog *w, const struct lease *lease, struct err *e)
{
	const struct workspace *ws = w->request->runner->ws;

	w->run = lease->run;
	w->loop = loop_of(w->request, lease);
	w->grace_ms = config_number(ws, CONFIG_RESULT_GRACE) * 1000LL;
	w->patience_ms = config_number(ws, CONFIG_PROVIDER_PATIENCE) * 1000LL;
	if (!ledger_open(ws, lease, w->request->spent.tree, &w->ledger, e))
		return false;
	supervisor_watch(w->supervisor, w->ledger.watch, on_empty_account, w);
	return true;
}

static void charge(struct watchdog *w)
{
	long long tokens = w->stream->output_tokens;
	struct err e;

	if (tokens <= w->charged)
		return;
	ledger_charge(&w->ledger, tokens - w->charged);
	/* No spending goes unrecorded. */
	if (w->loop && !governor_charge(w->request->runner->ws, w->loop, tokens - w->charged, &e))
		supervisor_stop(w->supervisor, STOP_BUDGET,
				str_format(w->request->runner->ws->arena,
					   "was ended, because its tokens cannot be counted: %s",
					   e.text));
	w->charged = tokens;
}

static void count_tokens(struct watchdog *w)
{
	const struct stream *stream = w->stream;
	int limit = w->request->launch->token_limit;

	if (!stream->estimated)
		charge(w);
	if (stream->finished)
		return;
	if (limit && w->request->spent.own + w->charged >= limit)
		stop_for_tokens(w, limit, w->run);
	else if (w->empty.run)
		stop_for_tokens(w, w->empty.limit, w->empty.run);
}

/*
 * The vendor's own retries keep the conversation, so they get a chance where waiting can help.
 * Silence after a retry may be a long answer on its way, so it takes another failure to end them.
 */
static int64_t provider_deadline(const struct watchdog *w, bool just_failed)
{
	const struct stream *stream = w->stream;
	int64_t patience_end = w->failing_since + w->patience_ms;
	bool is_hopeless = stream->retries_alike >= HOPELESS_RETRIES;

	if (failure_pauses(stream->failure) && stream->retry_after_s * 1000LL > w->patience_ms)
		return 0;
	if (!w->failing_since)
		return INT64_MAX;
	/* With no time named, a CLI may sleep until the quota is renewed. */
	if (stream->failure == FAILURE_QUOTA_EXHAUSTED && !stream->retry_after_s)
		return is_hopeless ? 0 : patience_end;
	if (failure_pauses(stream->failure))
		return just_failed && clock_steady_ms() >= patience_end ? 0 : INT64_MAX;
	/* After any other, it gives up, or takes minutes to shorten the conversation. */
	return is_hopeless && (stream->failure == FAILURE_AUTHENTICATION ||
			       stream->failure == FAILURE_POLICY_REFUSAL)
		       ? 0
		       : INT64_MAX;
}

static void track(int64_t *since, bool holds, int64_t now)
{
	if (!holds)
		*since = 0;
	else if (!*since)
		*since = now;
}

int64_t watchdog_check(struct watchdog *w)
{
	int64_t now = clock_steady_ms();
	bool just_failed = w->stream->retries_ever != w->retries_seen;

	w->retries_seen = w->stream->retries_ever;
	if (just_failed && w->stream->retries == 1)
		w->failing_since = 0;
	count_tokens(w);
	track(&w->finished_at, w->stream->finished, now);
	track(&w->failing_since, w->stream->failure && !w->stream->has_recourse, now);
	if (w->finished_at)
		return w->finished_at + w->grace_ms;

	int64_t deadline = provider_deadline(w, just_failed);
	if (now >= deadline && !w->said) {
		w->said = str_dup(w->request->runner->ws->arena, str_of(w->stream->message));
		w->failure = w->stream->failure;
		supervisor_stop(w->supervisor, STOP_PROVIDER, NULL);
	}
	return deadline;
}

void watchdog_close(struct watchdog *w)
{
	charge(w);
	ledger_close(&w->ledger);
}

/* A runtime that prints plain text may print nothing until it ends. */
int watchdog_idle_s(const struct workspace *ws, const struct adapter *adapter)
{
	return adapter->usage_format || config_is_set(ws, CONFIG_IDLE_TIMEOUT)
		       ? config_number(ws, CONFIG_IDLE_TIMEOUT)
		       : 0;
}
