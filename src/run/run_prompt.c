/* What an agent is told: the brief, then the rules of this run. */
#include "brief/brief.h"
#include "brief/prompt.h"
#include "run/capability.h"
#include "run/contract.h"
#include "run/probe_cache.h"
#include "run/remote/parity.h"
#include "run/review.h"
#include "run/session.h"
#include "run/skills.h"
#include "run/taint_gate.h"
#include "run/verb.h"

static const char *bullets(struct arena *a, const strv *commands)
{
	strv lines = {0};

	vec_each (command, commands)
		strv_push(a, &lines, str_format(a, "- %s", markdown_code(a, *command)));
	return lines.len ? str_join(a, lines.items, "\n") : "- (none is set)";
}

static const char *review_subject(const struct run_request *request)
{
	struct arena *a = request->runner->ws->arena;
	int pr_number = request->launch->options.pr_number;
	const char *what =
		pr_number ? str_format(a, "pull request #%d", pr_number) : "this task's work";

	return str_format(a,
			  request->branch.commit
				  ? "%s, on the branch %s"
				  : "%s as trunk has it, since there is no branch %s",
			  what, request->branch.name);
}

static strv fields_of(const struct run_request *request)
{
	struct arena *a = request->runner->ws->arena;
	const struct task *t = request->task;
	bool fenced = request->claims.len && !strv_has(&request->claims, ".");
	const char *const pairs[][2] = {
		{"Ref", task_ref(t)},
		{"TaskID", t->id},
		{"Title", t->title},
		{"Project", t->file.project},
		{"Branch", request->branch.name},
		{"ChildID", request->worker->actor.id},
		{"Grant", grant_names[request->launch->grant]},
		{"Exe", "dacli"},
		{"Worktree", request->launch->executor ? "the one that you start in"
						       : str_or(request->runner->slot.checkout.tree,
								"(not chosen yet)")},
		{"Claim",
		 fenced ? str_join(a, request->claims.items, ", ") : "any file in the repository"},
		{"Checks", bullets(a, &request->checks)},
		{"Turn", str_format(a, "%d of %d", request->turn, request->max_turns)},
		{"Trunk", str_or(request->trunk.name, "HEAD")},
		{"Base", str_or(request->trunk.commit, "HEAD")},
		{"Subject", review_subject(request)},
		{"Unmet", str_or(request->correction, "")},
	};
	strv fields = {0};

	for (size_t i = 0; i < COUNT_OF(pairs); i++)
		strv_extend(a, &fields, ARGV(pairs[i][0], pairs[i][1]));
	return fields;
}

/* What this run is for, where that is more than doing the task. */
static bool add_assignment(const struct run_request *request, strv *fields, struct buf *text,
			   struct err *e)
{
	const struct launch_options *options = &request->launch->options;
	const struct workspace *ws = request->runner->ws;
	const char *form = "";
	strv tested = {0};

	if (options->structured_review && !review_form(request, &form, e))
		return false;
	strv_extend(ws->arena, fields, ARGV("Form", form));
	if (options->seat) {
		/* Ahead of the others, so that here Claim is the statement and not the paths. */
		strv_extend(ws->arena, &tested,
			    ARGV("Claim", markdown_quote(ws->arena, options->seat->statement)));
		strv_extend(ws->arena, &tested, fields->items);
	}
	return (!options->pr || prompt_add(ws, "pull_request", fields, text, e)) &&
	       (!options->review || prompt_add(ws, "review_workflow", fields, text, e)) &&
	       (!options->gates_landing || prompt_add(ws, "review_landing", fields, text, e)) &&
	       (!options->structured_review || prompt_add(ws, "review_result", fields, text, e)) &&
	       (!options->estimates || prompt_add(ws, "estimate_task", fields, text, e)) &&
	       (!options->seat || prompt_add(ws, "verify_refute", &tested, text, e));
}

static bool add_briefing(const struct run_request *request, strv *fields, struct buf *text,
			 struct err *e)
{
	const struct workspace *ws = request->runner->ws;
	const struct launch *launch = request->launch;
	struct brief brief = launch->options.seat ? launch->options.seat->brief : (struct brief){0};

	if (!brief.markdown &&
	    !brief_build(ws, request->task, launch->role,
			 launch->options.brief_tokens ? launch->options.brief_tokens
						      : launch->options.budget,
			 &brief, e))
		return false;
	buf_puts(text, brief.markdown);
	lineage_merge(&request->worker->shown, &brief.lineage);
	buf_puts(text, skills_prompt(ws, launch));
	return prompt_add(ws, "autonomous_delivery", fields, text, e) &&
	       prompt_add(ws, "protocol_preamble", fields, text, e) &&
	       prompt_add(ws, launch->grant == GRANT_RW ? "git_workflow" : "read_only", fields,
			  text, e) &&
	       add_assignment(request, fields, text, e);
}

static bool vet_runtime(const struct run_request *request, struct err *e)
{
	const struct launch *launch = request->launch;

	return contract_require(launch, e) && verb_permit(launch, request->task, e) &&
	       capabilities_require(launch, &request->checks, e) &&
	       (launch->executor ||
		probe_require(launch, probe_launch(request->runner->ws, launch, PROBE_FOR_LAUNCH),
			      e));
}

/* Trunk would be reviewed in its place, and the verdict recorded under its number. */
static bool has_pull_request(const struct run_request *request, struct err *e)
{
	int number = request->launch->options.pr_number;

	return !number || request->branch.commit ||
	       err_set(e, ERR_REFUSED,
		       "pull request #%d is not here, and dacli does not fetch it; run `git fetch "
		       "origin pull/%d/head:%s` first",
		       number, number, request->branch.name);
}

bool run_prepare(const struct run_request *request, struct str *prompt, struct err *e)
{
	const struct workspace *ws = request->runner->ws;
	const struct launch *launch = request->launch;
	strv fields = fields_of(request);
	struct buf text = {ws->arena};
	struct project project;

	if (launch->role && (!project_load(ws, request->task->file.project, &project, e) ||
			     !role_may_take(launch->role, &project, request->task, e)))
		return false;
	request->worker->shown = (struct lineage){ws};
	if (!request->correction)
		buf_puts(&text, verb_prefix(launch, request->task));
	if (!vet_runtime(request, e) || !review_vet(launch, request->runner->unconfined, e) ||
	    !has_pull_request(request, e) ||
	    !parity_require(&request->runner->repo, launch->executor, request->base, e) ||
	    (!session_resumes(request) && !add_briefing(request, &fields, &text, e)) ||
	    (request->correction && !prompt_add(ws, "supervise_correction", &fields, &text, e)))
		return false;
	*prompt = buf_str(&text);
	return taint_gate(request, e) && launch_accepts_prompt(launch, *prompt, e);
}
