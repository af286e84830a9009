/* What an agent is told: the brief, then the rules of this run. */
#include "brief/brief.h"
#include "brief/prompt.h"
#include "run/run.h"
#include "run/skills.h"

static const char *bullets(struct arena *a, const strv *commands)
{
	strv lines = {0};

	vec_each (command, commands)
		strv_push(a, &lines, str_format(a, "- %s", markdown_code(a, *command)));
	return lines.len ? str_join(a, lines.items, "\n") : "- (none is set)";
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
		{"Worktree", str_or(request->runner->slot.checkout.tree, "(not chosen yet)")},
		{"Claim",
		 fenced ? str_join(a, request->claims.items, ", ") : "any file in the repository"},
		{"Checks", bullets(a, &request->checks)},
		{"Turn", str_format(a, "%d of %d", request->turn, request->max_turns)},
		{"Unmet", str_or(request->correction, "")},
	};
	strv fields = {0};

	for (size_t i = 0; i < COUNT_OF(pairs); i++)
		strv_extend(a, &fields, ARGV(pairs[i][0], pairs[i][1]));
	return fields;
}

bool run_prepare(const struct run_request *request, struct str *prompt, struct err *e)
{
	const struct workspace *ws = request->runner->ws;
	const struct launch *launch = request->launch;
	strv fields = fields_of(request);
	struct buf text = {ws->arena};
	struct project project;
	struct brief brief;

	if (launch->role && (!project_load(ws, request->task->file.project, &project, e) ||
			     !role_may_take(launch->role, &project, request->task, e)))
		return false;
	if (!brief_build(ws, request->task, launch->role, launch->options.budget, &brief, e))
		return false;
	buf_puts(&text, brief.markdown);
	buf_puts(&text, skills_prompt(ws, launch));
	if (!prompt_add(ws, "autonomous_delivery", &fields, &text, e) ||
	    !prompt_add(ws, "protocol_preamble", &fields, &text, e) ||
	    !prompt_add(ws, launch->grant == GRANT_RW ? "git_workflow" : "read_only", &fields,
			&text, e) ||
	    (request->correction && !prompt_add(ws, "supervise_correction", &fields, &text, e)))
		return false;
	*prompt = buf_str(&text);
	return launch_accepts_prompt(launch, *prompt, e);
}
