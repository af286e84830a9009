#include "github/train.h"

#include "commands/command.h"

struct train_args {
	struct train_request request;
	bool apply;
};

static bool run_train(struct ctx *c, void *parsed, struct err *e)
{
	const struct train_args *args = parsed;
	struct datum *described = datum_object(c->arena);
	auto_gh struct gh gh = {c->ws};

	if (!args->apply && !c->ws->dry_run)
		return err_set(e, ERR_USAGE, "review the plan with --dry-run, then give --apply");
	return train_run(&gh, &args->request, described, e) && result_is(c, described);
}

COMMAND(train) = {
	.path = "release train",
	.area = AREA_GITHUB,
	.summary = "Promote one commit of a branch to another branch, by a pull request",
	.example = "dacli release train --source next --target main --apply",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	IRREVERSIBLE("Opens a pull request; may merge it, and then deletes its branch on GitHub",
		     "it is on GitHub; close the pull request, or revert the merge"),
	.gate = "The disclosure gate; to merge, the project's authority, and checks and reviews of "
		"the planned commit",
	OPTIONS(struct train_args,
		OPT_PROJECT(struct train_args, request.project, "project", "p", "The project",
			    .required = true),
		OPT_LINE(struct train_args, request.source, "source", "b",
			 "The branch to promote, as GitHub has it", .required = true),
		OPT_LINE(struct train_args, request.target, "target", "b",
			 "The branch that gets it", .required = true),
		OPT_FLAG(struct train_args, apply, "apply", "Start the train, or go on with it"),
		OPT_LINES(struct train_args, request.checks, "required-check", "name",
			  "A check that must pass; later calls keep it"),
		OPT_NUMBER(struct train_args, request.reviews, "required-reviews", "N",
			   "The approvals that it needs; later calls keep them",
			   .allows_zero = true),
		OPT_FLAG(struct train_args, request.merge, "merge", "Merge it if its gates pass"),
		OPT_FLAG(struct train_args, request.restart, "restart",
			 "Plan again from where the branches are now, with the same gates")),
	.run = run_train,
	.view = "{source} ({source_sha:short}) to {target} ({target_sha:short}): {state}"
		"{#merge_sha} as {merge_sha:short}{/}\n"
		"  plan {plan}\n{#url}  {url}\n{/}{#obstacle}  {obstacle}\n{/}"
		"{#required_checks}  requires check {.}\n{/}"
		"{#required_reviews}  requires approvals: {required_reviews}\n{/}"
		"{#tasks}  task {.}\n{/}{#source_deleted}  {source} is deleted on GitHub\n{/}"
		"{#source_kept_because}  {source} is kept, since {source_kept_because}\n{/}",
};

struct authority_args {
	struct project *project;
	bool allow, revoke;
};

static bool run_authority(struct ctx *c, void *parsed, struct err *e)
{
	const struct authority_args *args = parsed;

	if (args->allow == args->revoke)
		return err_set(e, ERR_USAGE, "give either --allow-merge or --revoke-merge");
	if (!train_set_authority(c->ws, args->project->slug, args->allow, e))
		return false;
	put_text(result_object(c), "project", args->project->slug);
	put_bool(c->result, "may_merge", args->allow);
	return true;
}

COMMAND(authority) = {
	.path = "release train authority",
	.summary = "Say whether `release train --merge` may merge in a project",
	.example = "dacli release train authority --allow-merge",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Sets a project's release_merge_authority"),
	OPTIONS(struct authority_args,
		OPT_PROJECT(struct authority_args, project, "project", "p", "The project",
			    .required = true),
		OPT_FLAG(struct authority_args, allow, "allow-merge", "It may"),
		OPT_FLAG(struct authority_args, revoke, "revoke-merge", "It may not")),
	.run = run_authority,
	.view = "{^dry_run}dacli may {^may_merge}not {/}merge the trains of {project}\n{/}",
};
