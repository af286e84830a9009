#include "run/attempts.h"

#include <sys/param.h>
#include <sys/random.h>

#include "base/clock.h"
#include "base/text.h"
#include "run/cooldown.h"
#include "run/ledger.h"
#include "run/record.h"
#include "store/config.h"

enum {
	QUOTA_PAUSE_S = 3600,
	FIRST_PAUSE_MS = 1000,
	MAX_DOUBLINGS = 5,
};

void run_cost_add(struct arena *a, struct run_cost *total, const struct run_cost *more)
{
	strv_extend(a, &total->runs, more->runs.items);
	total->output_tokens += more->output_tokens;
	total->usd += more->usd;
	total->estimated |= more->estimated;
}

const char *turn_phase(struct arena *a, int turn, int max_turns)
{
	return str_format(a, "turn %d/%d", turn, max_turns);
}

/* Up to a quarter more, so that runs that failed together do not come back together. */
static int64_t with_jitter(int64_t ms)
{
	unsigned char noise = 0;

	return getrandom(&noise, 1, GRND_NONBLOCK) == 1 ? ms + ms * noise / 1024 : ms;
}

static int64_t pause_after(const struct run_result *run, int earlier_tries)
{
	if (run->stream.retry_after_s > 0)
		return run->stream.retry_after_s * 1000LL;
	if (run->failure == FAILURE_QUOTA_EXHAUSTED)
		return QUOTA_PAUSE_S * 1000LL;
	return failure_pauses(run->failure) ? FIRST_PAUSE_MS << MIN(earlier_tries, MAX_DOUBLINGS)
					    : 0;
}

static bool record_failure(const struct run_request *request, const struct run_result *run,
			   int earlier_tries, struct err *e)
{
	const struct workspace *ws = request->runner->ws;
	struct doc outcome = doc_new_bare(ws->arena);
	int64_t pause_ms = pause_after(run, earlier_tries);

	doc_set(&outcome, "kind", failure_names[run->failure]);
	doc_set(&outcome, "reason", run->reason);
	doc_set(&outcome, "reset_after",
		str_format(ws->arena, "%llds", (long long)pause_ms / 1000));
	return record_write(ws, run->id, "provider-outcome.txt", outcome.text, e) &&
	       (!failure_pauses(run->failure) ||
		cooldown_start(ws, request->launch->adapter.name, run->failure, run->reason,
			       pause_ms, e));
}

/* Refuses a pause that is too long to sit through. */
static bool await_runtime(const struct run_request *request, struct err *e)
{
	const struct workspace *ws = request->runner->ws;
	const char *runtime = request->launch->adapter.name;
	int64_t left_ms;

	if (!cooldown_check(ws, runtime, config_number(ws, CONFIG_PROVIDER_PATIENCE) * 1000LL,
			    &left_ms, e))
		return false;
	if (!left_ms)
		return true;
	left_ms = with_jitter(left_ms);
	report_step(ws->report, "%s: waiting %s for runtime %s", request->phase,
		    duration_format(ws->arena, left_ms), runtime);
	return control_sleep(request->hold ? &request->hold->control : NULL, left_ms) ||
	       err_set(e, ERR_INTERRUPTED, "interrupted while waiting for runtime %s", runtime);
}

/* Leaves `e`, the reason for moving, as it is when there is nowhere to go. */
static bool fall_back(struct run_request *request, struct launch *launch, struct err *e)
{
	struct workspace *ws = request->runner->ws;
	struct worker *worker = request->worker;
	const struct role *role = launch->role;

	if (!launch_fall_back(ws, launch, e->text))
		return false;
	if (launch->role == role)
		return true;
	if (worker->registered && !agent_retire_now(ws, worker->actor.id, e))
		return false;
	*worker = worker_new(launch, request->task);
	return true;
}

/* An estimate is no reason to stop the agent that it is about. */
static void count_spending(struct run_request *request, const struct run_result *run)
{
	struct balance account = ledger_balance(request->runner->ws, run->id);
	long long estimate = run->stream.estimated ? run->stream.output_tokens : 0;

	request->spent.own += run->stream.output_tokens - estimate;
	if (account.limit)
		request->spent.tree = account.spent - estimate;
}

/* The next attempt starts from what this one left. */
static bool attempt(struct run_request *request, struct attempts *attempts, struct err *e)
{
	struct run_result run;

	if (!run_execute(request, &run, e))
		return false;
	if (!run.kept.files) {
		const char *left_out = run.kept.left_out;

		run.kept = attempts->last.kept;
		run.kept.left_out = str_or(left_out, run.kept.left_out);
	} else if (!run.kept.refusal) {
		request->base = request->branch.commit = run.kept.commit;
	}
	attempts->last = run;
	attempts->cost.output_tokens += run.stream.output_tokens;
	attempts->cost.usd += run.stream.cost_usd;
	attempts->cost.estimated |= run.stream.estimated;
	count_spending(request, &run);
	strv_push(request->runner->ws->arena, &attempts->cost.runs, run.id);
	return true;
}

static bool is_worth_repeating(const struct run_request *request, const struct run_result *run)
{
	return failure_pauses(run->failure) && !run->blocker && !run->kept.refusal &&
	       !launch_spent_limit(request->launch, request->spent);
}

/* Each loss costs a turn, so that a task which brings its nodes down does not go on for ever. */
static bool requeue(struct run_request *request, const struct run_result *run, int losses)
{
	const struct workspace *ws = request->runner->ws;
	bool has_turn = request->turn
				? request->turn < request->max_turns
				: losses < launch_default_turns(ws, &request->launch->options);

	if (!has_turn || run->kept.refusal || run->blocker ||
	    launch_spent_limit(request->launch, request->spent))
		return false;
	report_step(ws->report, "%s: the agent %s; its task is queued again", request->phase,
		    run->reason);
	if (request->turn)
		request->phase = turn_phase(ws->arena, ++request->turn, request->max_turns);
	return true;
}

/* Makes `launch` one that can start now. *tries counts the runs on its runtime. */
static bool find_runtime(struct run_request *request, struct launch *launch, int *tries,
			 struct err *e)
{
	for (;; *tries = 0) {
		if (*tries == config_number(request->runner->ws, CONFIG_PROVIDER_ATTEMPTS))
			err_format(e, ERR_FAILED, "runtime %s has failed %d time%s",
				   launch->adapter.name, *tries, text_plural((size_t)*tries));
		else if (await_runtime(request, e))
			return true;
		if (e->kind == ERR_INTERRUPTED || !fall_back(request, launch, e))
			return false;
	}
}

bool attempts_run(struct run_request *request, struct launch *launch, struct attempts *attempts,
		  struct err *e)
{
	struct reporter *report = request->runner->ws->report;
	struct run_result *last = &attempts->last;

	*attempts = (struct attempts){0};
	for (int tries = 0, losses = 0;
	     find_runtime(request, launch, &tries, e) && attempt(request, attempts, e);
	     tries += !last->lost) {
		if (last->lost && requeue(request, last, ++losses))
			continue;
		if (last->failure && !record_failure(request, last, tries, e))
			break;
		if (!is_worth_repeating(request, last))
			return true;
		report_step(report, "%s: the agent %s", request->phase, last->reason);
	}
	if (!attempts->cost.runs.len)
		return false;
	if (e->kind == ERR_INTERRUPTED) {
		last->outcome = RUN_INTERRUPTED;
		last->reason = "was interrupted";
	} else {
		report_warning(report, "%s", e->text);
	}
	return true;
}
