#include "commands/command.h"
#include "git/branch.h"
#include "plan/projects.h"
#include "plan/removal.h"

static void describe(const struct project *p, struct datum *row)
{
	put_text(row, "slug", p->slug);
	put_text(row, "stage", doc_get(&p->doc, "stage"));
	put_text(row, "title", p->title);
}

static bool run_add(struct ctx *c, void *draft, struct err *e)
{
	struct project project;

	if (!project_create(c->ws, c->actor, draft, &project, e))
		return false;
	describe(&project, result_object(c));
	return true;
}

COMMAND(add) = {
	.path = "project add",
	.area = AREA_SETUP,
	.summary = "Create a project",
	.example = "dacli project add Pager --verify 'make test'",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN | DEFINES,
	UNDOABLE("Adds a project"),
	OPTIONS(struct project_draft,
		OPT_LINE(struct project_draft, title, "title", NULL, "What it is called",
			 .positional = true, .joins_rest = true, .required = true),
		OPT_LINE(struct project_draft, slug, "slug", "s",
			 "Its short name; made from the title by default"),
		OPT_TEXT(struct project_draft, goal, "goal", "text",
			 "Why it exists; every brief shows this"),
		OPT_LINE(struct project_draft, verify, "verify", "cmd",
			 "A check that all of its tasks must pass"),
		OPT_LINE(struct project_draft, setup, "setup", "cmd",
			 "What makes a clean checkout ready, such as `npm ci`"),
		OPT_LINE(struct project_draft, notify, "notify", "cmd",
			 "A command to run when a task lands, fails or needs you"),
		OPT_LINES(struct project_draft, protected_globs, "protect", "glob",
			  "Paths whose change needs your approval"),
		OPT_CHOICE(struct project_draft, stage, "stage", project_stage_names,
			   "How well it is understood"),
		OPT_LINE(struct project_draft, template, "template", "t", "Its process template"),
		OPT_CHOICE(struct project_draft, landing.mode, "landing-mode", landing_mode_names,
			   "How its work reaches trunk"),
		OPT_LINE(struct project_draft, landing.base, "landing-base", "branch",
			 "Its trunk")),
	.run = run_add,
	.view = "{^dry_run}project {slug} created\n{/}",
};

static bool run_list(struct ctx *c, UNUSED void *args, struct err *e)
{
	project_list projects;

	if (!project_load_all(c->ws, &projects, e))
		return false;
	result_array(c);
	vec_each (project, &projects)
		describe(project, push_object(c->result));
	return true;
}

COMMAND(list) = {
	.path = "project list",
	.summary = "List the projects",
	.example = "dacli project list",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	.run = run_list,
	.view = "{#.}{slug}\t{stage}\t{title}\n{/}",
};

struct show_args {
	struct project *project;
	struct project_settings wanted;
};

static const char *trunk_name(const struct workspace *ws)
{
	struct branch trunk;
	struct repo repo;
	struct err none;

	return repo_open(ws->arena, ws->root, &repo, &none) &&
			       trunk_find(&repo, NULL, &trunk, &none)
		       ? trunk.name
		       : "main";
}

static void describe_landing(const char *mode, const char *base, struct datum *policy)
{
	put_text(policy, "mode", mode);
	put_text(policy, "base", base);
}

static bool run_show(struct ctx *c, void *parsed, struct err *e)
{
	const struct show_args *args = parsed;
	struct project *p = args->project;

	if (!project_change(c->ws, p, &args->wanted, e))
		return false;

	struct landing_policy stored = project_landing(p);
	put_text(result_object(c), "slug", p->slug);
	put_text(c->result, "title", p->title);
	put_text(c->result, "setup", project_setup(p));
	describe_landing(str_or(stored.mode, ""), stored.base,
			 put_object(c->result, "landing_configured"));
	describe_landing(str_or(stored.mode, "local"),
			 stored.base ? stored.base : trunk_name(c->ws),
			 put_object(c->result, "landing_effective"));
	put_bool(c->result, "landing_override", false);
	put_text(c->result, TEXT_ONLY "file", str_without_bom(p->doc.text).ptr);
	return true;
}

COMMAND(show) = {
	.path = "project show",
	.summary = "Show a project, or change its settings",
	.example = "dacli project show pager --landing-base develop",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS | HAS_DRY_RUN,
	UNDOABLE("With a setting's flag, changes the project"),
	OPTIONS(struct show_args,
		OPT_PROJECT(struct show_args, project, "slug", NULL, "The project",
			    .positional = true, .required = true),
		OPT_CHOICE(struct show_args, wanted.landing.mode, "landing-mode",
			   landing_mode_names, "Store how its work reaches trunk", .defines = true,
			   .must_agree = true),
		OPT_LINE(struct show_args, wanted.landing.base, "landing-base", "branch",
			 "Store its trunk", .defines = true, .must_agree = true),
		OPT_LINE(struct show_args, wanted.verify, "verify", "cmd",
			 "Store the check that all of its tasks must pass; '' removes it",
			 .defines = true, .verbatim = true),
		OPT_LINES(struct show_args, wanted.protected_globs, "protect", "glob",
			  "Add to the paths whose change needs your approval", .defines = true),
		OPT_LINES(struct show_args, wanted.required_checks, "required-check", "name",
			  "Add to the GitHub checks that its pull requests must pass",
			  .defines = true),
		OPT_LINE(struct show_args, wanted.setup, "setup", "cmd",
			 "Store its setup command; '' removes it", .defines = true,
			 .verbatim = true),
		OPT_LINE(struct show_args, wanted.notify, "notify", "cmd",
			 "Store its notify command; '' removes it", .defines = true,
			 .verbatim = true)),
	.run = run_show,
	.view = "{" TEXT_ONLY "file:text}\n"
		"{#landing_configured}landing, configured:\t{mode}{^mode}-{/}{#base} onto "
		"{base}{/}\n{/}"
		"{#landing_effective}landing, effective:\t{mode} onto {base}\n{/}",
};

struct rm_args {
	const char *slug;
	bool force;
};

static bool run_rm(struct ctx *c, void *parsed, struct err *e)
{
	const struct rm_args *args = parsed;
	size_t tasks = 0;

	if (!project_remove(c->ws, args->slug, args->force, &tasks, e))
		return false;
	put_text(result_object(c), "slug", args->slug);
	put_int(c->result, "tasks", (long long)tasks);
	return true;
}

COMMAND(rm) = {
	.path = "project rm",
	.summary = "Delete a project, with its tasks, notes and risks",
	.example = "dacli project rm pager --force",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Deletes a project's folder"),
	.gate = "--force",
	/* No OPT_PROJECT: it would default to the only one, and refuse one that is broken. */
	OPTIONS(struct rm_args,
		OPT_LINE(struct rm_args, slug, "slug", NULL, "The project", .positional = true,
			 .required = true),
		OPT_FLAG(struct rm_args, force, "force", "Confirm it")),
	.run = run_rm,
	.view = "{^dry_run}project {slug} removed\n{/}",
};
