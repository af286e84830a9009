#include "commands/delivery_options.h"
#include "commands/github_options.h"
#include "flow/pull_commands.h"
#include "plan/slice.h"

static bool choose_task(const struct ctx *c, struct pr_request *request, struct err *e)
{
	if (!request->task == !request->slice)
		return err_set(e, ERR_USAGE, "give either --task or --slice");
	if (request->task)
		return true;
	request->task = arena_new(c->arena, struct task);
	return slice_find(c->ws, request->slice, request->task, e);
}

static bool run_pr(struct ctx *c, void *parsed, struct err *e)
{
	struct pr_request *request = parsed;
	auto_runner struct runner runner = runner_for(c);

	return choose_task(c, request, e) &&
	       show_tasks(c, pr_open(&runner, request, result_object(c), e));
}

COMMAND(pr_command) = {
	.path = "pr",
	.area = AREA_GITHUB,
	.summary = "Check a task's branch, push it and open its pull request",
	.example = "dacli pr --task 1",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	IRREVERSIBLE("Runs the checks, pushes the branch, and opens or reviews its pull request",
		     "others may have seen it; close it on GitHub"),
	.gate = "The task's owner or root; the disclosure gate; its checks must pass",
	OPTIONS(struct pr_request, OPT_TASK(struct pr_request, task, "task", "ref", "The task"),
		OPT_LINE(struct pr_request, slice, "slice", "ref/gN",
			 "A slice, in place of --task"),
		OPT_LINE(struct pr_request, how.into, "base", "b", "The same as --into"),
		OPT_FLAG(struct pr_request, how.draft, "draft", "Open it as a draft"),
		OPT_AUTO_MERGE(struct pr_request, how),
		OPT_FLAG(struct pr_request, with_verdicts, "with-verdicts",
			 "Post the findings' trust and the panels' verdicts as a review"),
		INCLUDE_INTERNAL_OPT(struct pr_request, include_internal),
		OPT_FLAG(struct pr_request, approves, "approve", "Post an approval"),
		OPT_FLAG(struct pr_request, requests_changes, "request-changes",
			 "Post a request for changes"),
		OPT_FLAG(struct pr_request, how.force, "force",
			 "Publish work that its agent never finished"),
		DELIVERY_OPTS(struct pr_request, how)),
	.run = run_pr,
	.view = DELIVERY_VIEW,
};

static bool run_status(struct ctx *c, void *parsed, struct err *e)
{
	const struct pr_request *request = parsed;
	struct datum *described = datum_object(c->arena);
	struct runner runner = runner_for(c);

	runner.into = request->how.into;
	return pr_status(&runner, request->task, described, e) && result_is(c, described);
}

COMMAND(pr_status_command) = {
	.path = "pr status",
	.summary = "Show whether a task's pull request is merged, landing, orphaned or unknown",
	.example = "dacli pr status --task 1",
	.traits = NEEDS_WORKSPACE,
	OPTIONS(struct pr_request,
		OPT_TASK(struct pr_request, task, "task", "ref", "The task", .required = true),
		OPT_LINE(struct pr_request, how.into, "into", "b",
			 "The branch that stands for trunk")),
	.run = run_status,
	.view = "{task}: {state}: {reason}\n{#pr}  pull request:\t{pr}\n{/}"
		"{#auto_merge}  auto-merge:\ton\n{/}{#next}  next:\t{next}\n{/}",
};
