#include "plan/onboard.h"

#include "commands/task_result.h"

#define OPT_IGNORE(args)                                                                           \
	OPT_FLAG(args, ignore, "gitignore-workspace",                                              \
		 "Add .dacli/ to .gitignore, if the workspace is new", .on_by_default = true)

#define ONBOARDED_VIEW(done)                                                                       \
	"{^dry_run}project {project} " done "\n{/}{#tasks}  " TASK_NAME "\t{title}\n{/}"

static void describe(struct ctx *c, const struct onboarded *made)
{
	put_text(result_object(c), "project", made->project.slug);
	put_text(c->result, "stack", made->stack);
	put_text(c->result, "workflow", made->workflow);

	struct datum *rows = put_array(c->result, "tasks");
	vec_each (t, &made->tasks)
		describe_task(t, push_object(rows));
}

/* A repository inside another's workspace gets its own. */
static bool prepare(struct ctx *c, struct setup *setup, bool ignore, struct err *e)
{
	setup->hiding = ignore ? HIDE_IN_GITIGNORE : HIDE_NOWHERE;
	return workspace_enter_inner_repo(c->ws, e);
}

struct adopt_args {
	struct adoption adoption;
	bool ignore;
};

static bool run_adopt(struct ctx *c, void *parsed, struct err *e)
{
	struct adopt_args *args = parsed;
	struct onboarded made;

	if (!prepare(c, &args->adoption.setup, args->ignore, e) ||
	    !onboard_existing(c->ws, c->actor, &args->adoption, &made, e))
		return false;
	describe(c, &made);
	return true;
}

COMMAND(adopt) = {
	.path = "adopt",
	.area = AREA_SETUP,
	.summary = "Map an existing codebase into a project, for every brief to draw on",
	.example = "dacli adopt --todos",
	.traits = MAKES_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Adds or updates a project, and may file tasks"),
	OPTIONS(struct adopt_args,
		OPT_LINE(struct adopt_args, adoption.setup.name, "name", "n",
			 "The name of the workspace, if it is new"),
		OPT_LINE(struct adopt_args, adoption.project, "project", "slug",
			 "The project to update or create"),
		OPT_TEXT(struct adopt_args, adoption.goal, "goal", "text",
			 "Its goal; the README's heading by default"),
		OPT_FLAG(struct adopt_args, adoption.file_markers, "todos",
			 "File up to 50 TODO, FIXME, HACK and XXX comments as tasks"),
		OPT_FLAG(struct adopt_args, adoption.ask_for_roles, "provision-roles",
			 "File a task that asks for a roster"),
		OPT_IGNORE(struct adopt_args)),
	.run = run_adopt,
	.view = ONBOARDED_VIEW("is mapped; see `dacli project show {project}`"),
};

struct new_args {
	struct venture venture;
	bool ignore;
};

static bool run_new(struct ctx *c, void *parsed, struct err *e)
{
	struct new_args *args = parsed;
	struct onboarded made;

	if (!prepare(c, &args->venture.setup, args->ignore, e) ||
	    !onboard_new(c->ws, c->actor, &args->venture, &made, e))
		return false;
	describe(c, &made);
	return true;
}

COMMAND(new_command) = {
	.path = "new",
	.area = AREA_SETUP,
	.summary = "Start a product from nothing: a project, five tasks and a CI workflow",
	.example = "dacli new Pager --goal 'Show a long file one screen at a time' --stack rust",
	.traits = MAKES_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Adds a project, its tasks and a CI workflow"),
	OPTIONS(struct new_args,
		OPT_LINE(struct new_args, venture.project.title, "name", NULL, "The product's name",
			 .positional = true, .joins_rest = true, .required = true),
		OPT_TEXT(struct new_args, venture.project.goal, "goal", "text", "What it is for",
			 .required = true),
		OPT_LINE(struct new_args, venture.setup.name, "name", "workspace",
			 "The name of the workspace, if it is new"),
		OPT_LINE(struct new_args, venture.project.slug, "slug", "s",
			 "The project's short name"),
		OPT_CHOICE(struct new_args, venture.stack, "stack", stack_choices,
			   "Its language, which sets its check"),
		OPT_LINE(struct new_args, venture.project.template, "template", "t",
			 "Its process template"),
		OPT_LINES(struct new_args, venture.out_of_scope, "out-of-scope", "x",
			  "Something that it will not do"),
		OPT_LINES(struct new_args, venture.success, "success", "x", "A success criterion"),
		OPT_FLAG(struct new_args, venture.no_ci, "no-ci", "Write no workflow"),
		OPT_IGNORE(struct new_args)),
	.run = run_new,
	.view = ONBOARDED_VIEW(
		"created, in {stack}") "{^dry_run}Commit what is here, then run `dacli work`.\n{/}",
};
