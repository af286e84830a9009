#include "commands/delivery_options.h"
#include "commands/github_options.h"
#include "commands/github_views.h"
#include "flow/commit.h"
#include "flow/push.h"
#include "flow/ship_release.h"

#define LANDING_GATE "The task's owner or root; only verified work lands, or --allow-unverified"
#define OPT_UNFINISHED(args)                                                                       \
	OPT_FLAG(args, how.force, "force", "Land work that its agent never finished")

static bool choose_mode(struct delivery *how, struct err *e)
{
	if (how->asks_pr && str_equal(how->mode, "local"))
		return err_set(e, ERR_USAGE, "give --pr or --landing-mode local, not both");
	how->mode = how->asks_pr ? "pr" : how->mode;
	if (how->no_merge && (how->auto_merge || how->merge_commit))
		return err_set(e, ERR_USAGE, "--no-merge rules out --auto and --merge; drop one");
	return delivery_is_by_pr(how) || !(how->no_merge || how->auto_merge || how->merge_commit) ||
	       err_set(e, ERR_USAGE,
		       "--auto, --merge and --no-merge are for a pull request; add --pr");
}

static bool choose_base(struct delivery *how, struct err *e)
{
	if (!choose_mode(how, e))
		return false;
	if (how->into && how->base)
		return err_set(e, ERR_USAGE, "give --into or --landing-base, not both");
	how->into = str_or(how->into, how->base);
	return branch_name_check(how->into, e);
}

struct integrate_args {
	struct task *task;
	strv task_refs;
	struct project *project;
	struct delivery how;
};

static bool run_integrate(struct ctx *c, void *parsed, struct err *e)
{
	struct integrate_args *args = parsed;
	auto_runner struct runner runner = runner_for(c);
	const struct project *project = args->project;
	task_list tasks = {args->task, 1};

	args->how.lands = true;
	args->how.is_unnamed = !args->task && !args->task_refs.len;
	if (!choose_base(&args->how, e) || (project && !delivery_allowed(&args->how, project, e)) ||
	    !(args->task ? args->task->file.status == TASK_DONE ||
				   task_require_branch(c->ws, args->task, &(struct branch){0}, e)
			 : delivery_choose(c->ws, &args->task_refs, project ? project->slug : NULL,
					   CHOOSE_DONE, &tasks, e)))
		return false;
	if (!tasks.len)
		report_step(c->report, "no done task has a branch; name others with --tasks");
	return show_tasks(c, deliver(&runner, &args->how, &tasks, result_object(c), e));
}

COMMAND(merge_command) = {
	.path = "merge",
	.area = AREA_LANDING,
	.summary = "Check a task's branch and merge it into trunk, keeping its history",
	.example = "dacli merge --task 1",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE_EXCEPT("Runs the checks, moves trunk, closes the task, and removes its branch and "
			"worktree",
			"a landing by pull request"),
	.gate = LANDING_GATE,
	OPTIONS(struct integrate_args,
		OPT_TASK(struct integrate_args, task, "task", "ref", "The task", .required = true),
		LANDING_OPTS(struct integrate_args, how), PR_OPTS(struct integrate_args, how),
		OPT_UNFINISHED(struct integrate_args)),
	.run = run_integrate,
	.view = DELIVERY_VIEW,
};

COMMAND(integrate_command) = {
	.path = "integrate",
	.area = AREA_LANDING,
	.summary = "Check several tasks' branches as one batch, and merge them into trunk",
	.example = "dacli integrate --tasks 1,2",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE_EXCEPT("What `merge` does, for each task", "a landing by pull request"),
	.gate = LANDING_GATE,
	OPTIONS(struct integrate_args,
		OPT_LIST(struct integrate_args, task_refs, "tasks", "refs",
			 "The tasks, in order; every done task by default"),
		OPT_PROJECT(struct integrate_args, project, "project", "p", "Only this project"),
		LANDING_OPTS(struct integrate_args, how), PR_OPTS(struct integrate_args, how),
		OPT_UNFINISHED(struct integrate_args)),
	.run = run_integrate,
	.view = DELIVERY_VIEW,
};

static bool run_pr_land(struct ctx *c, void *parsed, struct err *e)
{
	struct integrate_args *args = parsed;

	if (args->task && args->task_refs.len)
		return err_set(e, ERR_USAGE, "give --task or --tasks, not both");
	args->how.asks_pr = true;
	return run_integrate(c, args, e);
}

COMMAND(pr_land_command) = {
	.path = "pr land",
	.summary = "Merge a task's pull request if it is green: `integrate --pr`",
	.example = "dacli pr land --task 1",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	IRREVERSIBLE("What `pr` does; merges on GitHub, has trunk follow, and closes the task",
		     "it is on GitHub; revert the pull request there"),
	.gate = LANDING_GATE "; the disclosure gate; GitHub's checks and reviews",
	OPTIONS(struct integrate_args,
		OPT_TASK(struct integrate_args, task, "task", "ref", "The task"),
		OPT_LIST(struct integrate_args, task_refs, "tasks", "refs",
			 "Several, in order; every done task by default"),
		OPT_PROJECT(struct integrate_args, project, "project", "p", "Only this project"),
		DELIVERY_OPTS(struct integrate_args, how), MERGE_OPTS(struct integrate_args, how),
		OPT_UNFINISHED(struct integrate_args)),
	.run = run_pr_land,
	.view = DELIVERY_VIEW,
};

#define PUSHED_VIEW "{#pushed}pushed {branches} to {remote}\n{/}"

static bool run_ship(struct ctx *c, void *parsed, struct err *e)
{
	struct shipment *shipment = parsed;
	const struct release_draft *release = &shipment->release;
	bool releases = release->tag || release->title || release->notes;
	auto_runner struct runner runner = runner_for(c);

	return choose_base(&shipment->how, e) &&
	       show_tasks(c, (releases ? ship_and_release : ship)(&runner, shipment,
								  result_object(c), e));
}

COMMAND(ship_command) = {
	.path = "ship",
	.area = AREA_LANDING,
	.summary = "Accept and land the tasks that are proposed as done, and record the workspace",
	.example = "dacli ship",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE_EXCEPT("What `accept` and `integrate` do; commits to the record branch; with "
			"--push, pushes that and trunk",
			"what was pushed or released"),
	.gate = LANDING_GATE,
	OPTIONS(struct shipment,
		OPT_LIST(struct shipment, task_refs, "tasks", "refs", "Only these tasks, in order"),
		OPT_PROJECT(struct shipment, project, "project", "p", "Only this project"),
		LANDING_OPTS(struct shipment, how), PR_OPTS(struct shipment, how),
		OPT_UNFINISHED(struct shipment), OPT_UNOBSERVABLE(struct shipment, how),
		OPT_FLAG(struct shipment, no_accept, "no-accept", "Vouch for no task"),
		OPT_FLAG(struct shipment, no_integrate, "no-integrate", "Land nothing"),
		OPT_LINE(struct shipment, record_branch, "record-branch", "b",
			 "The branch that records the workspace; the configured one by default"),
		OPT_FLAG(struct shipment, push, "push", "Push trunk and the record branch"),
		OPT_LINE(struct shipment, release.tag, "release", "tag",
			 "Then cut a GitHub release of what was pushed"),
		OPT_LINE(struct shipment, release.title, "release-title", "text", "Its title"),
		OPT_TEXT(struct shipment, release.notes, "release-notes", "text", "Its notes"),
		INCLUDE_INTERNAL_OPT(struct shipment, include_internal)),
	.run = run_ship,
	.view = DELIVERY_VIEW
	"{#record}{branch}: {#commit}recorded as {commit:short}{/}{#_planned}planned{/}"
	"{^commit}{^_planned}up to date{/}{/}\n{/}" PUSHED_VIEW "{#release}{#tag}" RELEASE_VIEW
	"{/}{/}",
};

static bool run_push(struct ctx *c, void *parsed, struct err *e)
{
	const struct integrate_args *args = parsed;
	struct datum *described = datum_object(c->arena);

	return push_task(c->ws, c->actor, args->task, described, e) && result_is(c, described);
}

COMMAND(push_command) = {
	.path = "push",
	.area = AREA_LANDING,
	.summary = "Push a task's branch to origin, never by force",
	.example = "dacli push --task 1",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	IRREVERSIBLE("Rebases the task's branch if the remote's has gained commits, pushes it, and "
		     "has it track the remote's",
		     "others may have fetched it; see `git push --delete`"),
	OPTIONS(struct integrate_args,
		OPT_TASK(struct integrate_args, task, "task", "ref", "The task", .required = true)),
	.run = run_push,
	.view = PUSHED_VIEW,
};

static bool run_commit(struct ctx *c, void *parsed, struct err *e)
{
	struct commit_request *request = parsed;
	struct datum *described = datum_object(c->arena);
	struct runner runner = runner_for(c);

	request->cwd = c->cwd;
	return runner_find_parent(&runner, c->request, e) &&
	       commit_work(&runner, request, described, e) && result_is(c, described);
}

COMMAND(commit_command) = {
	.path = "commit",
	.area = AREA_LANDING,
	.summary = "Commit in your own name; in a run, give the message for that run's work",
	.example = "dacli commit 'Count pages from 1'",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | OPEN_TO_RUNS | HAS_DRY_RUN,
	IRREVERSIBLE("Stages and commits, and appends an event; in a run, only keeps the message",
		     "your files would go with the commit; use `git reset --soft HEAD~1`"),
	.gate = "Not on trunk or another agent's task, and within the task's claims",
	OPTIONS(struct commit_request,
		OPT_TEXT(struct commit_request, message, "message", NULL, "The commit message",
			 .positional = true, .joins_rest = true, .required = true),
		OPT_TASK(struct commit_request, task, "task", "ref",
			 "The task; that of the branch by default"),
		OPT_FLAG(struct commit_request, no_add, "no-add", "Commit only what is staged",
			 .closed_to_runs = true),
		OPT_FLAG(struct commit_request, force, "force",
			 "Commit paths outside the claims, which will not land",
			 .privileged = true)),
	.run = run_commit,
	.view = "{#commit}committed {commit:short} on {branch}\n{/}{#deferred}when your run ends, "
		"all that you changed is committed to {branch} with this message\n{/}"
		"{^deferred}{#paths}  {.}\n{/}{/}",
};
