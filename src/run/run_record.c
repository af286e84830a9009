#include "run/run_record.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/digest.h"
#include "base/footprint.h"
#include "base/id.h"
#include "base/text.h"
#include "brief/prompt.h"
#include "plan/proposal.h"
#include "run/contract.h"
#include "run/record.h"
#include "run/session.h"

enum {
	BLOCKER_COLUMNS = 500,
	FACT_COLUMNS = 8192,
};

static const char *joined(struct arena *a, const strv *items)
{
	return items->len ? str_join(a, items->items, ",") : NULL;
}

/* It may be a worker's word. */
static const char *fact(struct arena *a, const char *text)
{
	return text ? text_excerpt(a, str_of(text), FACT_COLUMNS) : NULL;
}

/* The keys that invocation.txt and proc.txt both start with. */
static struct doc identify(struct arena *a, const struct run_request *request, const char *run)
{
	struct doc d = doc_new_bare(a);

	doc_set(&d, "run", run);
	doc_set(&d, "task", request->task->id);
	doc_set(&d, "child", request->worker->actor.id);
	doc_set(&d, "role", str_or(request->worker->actor.role, "-"));
	doc_set(&d, "runtime", request->launch->adapter.name);
	doc_set_int(&d, "timeout_s", request->timeout_s);
	return d;
}

static void describe_prompt(const struct workspace *ws, const struct order *order, struct doc *d)
{
	struct prompt rules;
	struct err unreadable;

	doc_set(d, "prompt_schema", "dacli-prompt/v1");
	doc_set(d, "prompt_version", "autonomous-delivery/v1");
	doc_set(d, "contract_hash",
		prompt_load(ws, "autonomous_delivery", &rules, &unreadable)
			? digest_of(d->arena, str_of(rules.text))
			: "-");
	doc_set(d, "prompt_hash", digest_of(d->arena, order->prompt));
}

/* Comes last, since its lines repeat a key. */
static void describe_external_context(const struct launch *launch,
				      const struct station_facts *facts, struct doc *d)
{
	doc_set(d, "external_context_override",
		launch->options.allow_user_config ? "true" : "false");
	doc_set(d, "external_context_sources", facts->user_sources.len ? NULL : "-");
	vec_each (source, &facts->user_sources)
		doc_append(d, str_format(d->arena, "external_context_source: %s",
					 text_excerpt(d->arena, str_of(*source), FACT_COLUMNS)));
}

static struct doc invocation_of(struct arena *a, const struct run_request *request,
				const struct order *order, const struct station_facts *facts)
{
	const struct launch *launch = request->launch;
	struct doc d = identify(a, request, order->run);

	doc_set(&d, "task_name", request->task->file.name);
	doc_set(&d, "model", str_or(launch->model, "-"));
	doc_set(&d, "grant", grant_names[launch->grant]);
	doc_set(&d, "executor", launch->executor ? launch->executor->name : NULL);
	doc_set(&d, "harnesses", joined(d.arena, &launch->options.harnesses));
	doc_set(&d, "binary", fact(d.arena, facts->program));
	doc_set(&d, "env_names", fact(d.arena, joined(d.arena, &facts->variables)));
	doc_set_int(&d, "budget", launch->options.budget);
	doc_set(&d, "loop", request->runner->loop);
	doc_set(&d, "detached", request->runner->detached ? "true" : NULL);
	doc_set(&d, "claims", joined(d.arena, &request->claims));
	if (request->runner->parent) {
		doc_set(&d, "parent_run", request->runner->parent->run);
		doc_set_int(&d, "depth", request->runner->parent->depth + 1);
	}
	doc_set_int(&d, "max_tokens", launch->options.max_tokens);
	doc_set(&d, "max_tokens_mode", token_mode_names[launch->token_mode]);
	doc_set(&d, "declared_role_skills",
		str_or(launch->role ? joined(d.arena, &launch->role->skills) : NULL, "-"));
	doc_set(&d, "sandbox", fact(d.arena, facts->sandbox));
	doc_set(&d, "base", request->base);
	doc_set(&d, "repository_instructions",
		fact(d.arena, joined(d.arena, &facts->instructions)));
	doc_set(&d, "context_provenance", fact(d.arena, joined(d.arena, &facts->provenance)));
	doc_set(&d, "user_context_sources", fact(d.arena, joined(d.arena, &facts->user_sources)));
	doc_set(&d, "launch_fingerprint", contract_fingerprint(launch));
	describe_prompt(request->runner->ws, order, &d);
	doc_set(&d, "resumed_run", session_resumes(request) ? request->session->run : NULL);
	if (launch->options.seat) {
		const struct seat *seat = launch->options.seat;

		doc_set(&d, "verify_panel_seat",
			str_format(d.arena, "%d/%d", seat->number, seat->of));
		doc_set(&d, "claim", seat->statement);
	}
	if (request->turn)
		doc_set(&d, "supervise_turn",
			str_format(d.arena, "%d/%d", request->turn, request->max_turns));
	describe_external_context(launch, facts, &d);
	return d;
}

bool run_record_station(const struct run_request *request, const struct order *order,
			const struct station_facts *facts, struct err *e)
{
	const struct workspace *ws = request->runner->ws;
	auto_arena struct arena scratch = {0};

	return record_write(ws, order->run, "plan.json", str_of(facts->plan), e) &&
	       record_rewrite(ws, order->run, "invocation.txt",
			      invocation_of(&scratch, request, order, facts).text, e);
}

bool run_record_start(const struct run_request *request, const struct order *order,
		      const struct launch_plan *plan, struct err *e)
{
	const struct workspace *ws = request->runner->ws;
	const char *run = order->run;
	const struct station_facts facts =
		plan ? station_describe(request->runner, order, plan) : (struct station_facts){0};
	auto_arena struct arena scratch = {0};
	struct datum *contract = datum_object(&scratch);
	struct doc proc = identify(&scratch, request, run);

	contract_describe(request->launch, contract);
	doc_set_int(&proc, "pid", getpid());
	doc_set_int(&proc, "pgid", getpgrp());
	doc_set(&proc, "pid_start", process_start_text(ws->arena));
	doc_set(&proc, "started", clock_stamp_ms(ws->arena, clock_wall_ms()));
	doc_set(&proc, "claims", joined(ws->arena, &request->claims));
	if (!plan)
		whereabouts_write(ws, run, &(struct whereabouts){order->launch.executor->name});
	return record_write(ws, run, "invocation.txt",
			    invocation_of(&scratch, request, order, &facts).text, e) &&
	       record_write(ws, run, "brief.md", order->prompt, e) &&
	       (!plan || record_write(ws, run, "plan.json", str_of(facts.plan), e)) &&
	       record_write(ws, run, "launch-contract.json",
			    str_of(datum_json_indented(&scratch, contract)), e) &&
	       record_write(ws, run, "proc.txt", proc.text, e) &&
	       (!request->runner->detached || record_begin_detached(ws, run, e));
}

static bool write_vendor_report(const struct workspace *ws, const struct run_result *result,
				struct err *e)
{
	const struct stream *stream = &result->stream;
	struct doc usage = doc_new_bare(ws->arena);
	struct doc ending = doc_new_bare(ws->arena);

	doc_set_int(&usage, "output_tokens", stream->output_tokens);
	doc_set_int(&usage, "input_tokens", stream->input_tokens);
	doc_set_int(&usage, "num_turns", stream->turns);
	doc_set(&usage, "cost_usd", str_format(ws->arena, "%f", stream->cost_usd));
	doc_set(&usage, "partial", stream->finished || stream->estimated ? NULL : "true");
	doc_set(&usage, "estimated", stream->estimated ? "true" : NULL);
	doc_set(&ending, "session_id", stream->session_id);
	doc_set(&ending, "exit_outcome", stream->failed ? "failed" : "completed");
	doc_set(&ending, "final_message", stream->message);
	return (!stream->has_usage || record_write(ws, result->id, "usage.txt", usage.text, e)) &&
	       (!stream->finished || record_write(ws, result->id, "result.txt", ending.text, e));
}

/* Criteria that are ticked, or that an agent has attested, over all. */
static bool describe_acceptance(const struct run_request *request, const struct run_result *result,
				struct doc *outcome, struct err *e)
{
	checkbox_list criteria = task_criteria(request->task);
	event_list attestations = {0};
	size_t met = 0;

	if (result->events && !attestations_for(request->runner->ws, request->task,
						request->worker->actor.attempt, &attestations, e))
		return false;

	const struct attesters attesters = attesters_among(outcome->arena, &attestations);
	vec_each (criterion, &criteria)
		met += criterion->ticked || attester_of(&attesters, criterion->text);
	doc_set(outcome, "acceptance", str_format(outcome->arena, "%zu/%zu", met, criteria.len));
	if (request->turn)
		doc_set(outcome, str_format(outcome->arena, "turn %d", request->turn),
			str_format(outcome->arena, "%zu unmet, elapsed %s", criteria.len - met,
				   doc_get(outcome, "elapsed")));
	return true;
}

/* Why a person or a limit ended it is also left in a file of its own. */
static bool leave_crumb(const struct workspace *ws, const struct run_result *result, struct err *e)
{
	const char *file = result->outcome == RUN_KILLED	     ? "killed.txt"
			   : result->exit.ending == ENDED_BY_TIMEOUT ? "timed_out.txt"
								     : NULL;

	return !file || record_write(ws, result->id, file,
				     str_of(str_format(ws->arena, "%s %s\n", clock_stamp(ws->arena),
						       result->reason)),
				     e);
}

bool run_record_finish(const struct run_request *request, const struct run_result *result,
		       const char *gist, struct err *e)
{
	const struct workspace *ws = request->runner->ws;
	struct arena *a = ws->arena;
	struct doc outcome = doc_new_bare(a);
	int code = result->exit.code;

	doc_set(&outcome, "outcome", run_outcome_names[result->outcome]);
	doc_set(&outcome, "exit", code ? str_format(a, "exit status %d", code) : "0");
	doc_set(&outcome, "elapsed", duration_format(a, result->exit.elapsed_ms));
	if (result->where.executor)
		doc_set(&outcome, "queued", duration_format(a, result->where.queued_ms));
	doc_set(&outcome, "node", result->where.node);
	if (!describe_acceptance(request, result, &outcome, e))
		return false;
	doc_set_int(&outcome, "events_by_child", (long long)result->events);
	doc_set(&outcome, "reason", result->reason);
	if (result->blocker)
		doc_set(&outcome, "blocker",
			text_excerpt(a, str_of(result->blocker), BLOCKER_COLUMNS));
	if (request->runner->detached) {
		doc_set(&outcome, "child", request->worker->actor.id);
		doc_set(&outcome, "elapsed_since_start",
			duration_format(a, clock_wall_ms() - id_ulid_ms(result->id)));
	}
	doc_set(&outcome, "result", gist);
	doc_set(&outcome, "review", result->review);
	if (request->launch->grant == GRANT_RW)
		kept_work_describe(&result->kept, &outcome);
	return leave_crumb(ws, result, e) && write_vendor_report(ws, result, e) &&
	       record_write(ws, result->id, "runtime-exit.txt", str_of(str_format(a, "%d\n", code)),
			    e) &&
	       record_end(ws, result->id, &outcome, e);
}
