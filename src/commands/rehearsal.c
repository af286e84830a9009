#include "land/rehearsal.h"

#include "commands/command.h"
#include "plan/projects.h"

struct rehearsal_args {
	const char *command, *path;
	struct project *project;
	bool no_setup;
};

/* The command needs no project, so it runs without a setup where that is in doubt. */
static bool choose_setup(const struct workspace *ws, const struct rehearsal_args *args,
			 const char **setup, struct err *e)
{
	project_list projects = {0};

	*setup = args->project && !args->no_setup ? project_setup(args->project) : NULL;
	if (args->project || args->no_setup)
		return true;
	if (!project_load_all(ws, &projects, e))
		return false;
	*setup = projects.len ? project_setup(projects.items) : NULL;
	vec_each (project, &projects)
		if (!str_equal(project_setup(project), *setup)) {
			report_warning(ws->report, "the projects differ in their setup commands, "
						   "so none is run; give --project");
			*setup = NULL;
			break;
		}
	return true;
}

static bool run_try(struct ctx *c, void *parsed, struct err *e)
{
	const struct rehearsal_args *args = parsed;
	auto_runner struct runner runner = {c->ws, c->actor};
	struct check_result result;
	const char *setup;

	if (!choose_setup(c->ws, args, &setup, e))
		return false;
	put_text(result_object(c), "command", args->command);
	put_text(c->result, "setup", setup);
	if (c->ws->dry_run)
		return true;
	if (!txn_note_effect(c->ws, e) ||
	    !rehearse_command(&runner, setup, args->command, &result, e))
		return false;
	put_int(c->result, "exit_code", result.exit.code);
	put_text(c->result, "output", result.excerpt);

	struct datum *rows = put_array(c->result, "denials");
	vec_each (denial, &result.denials)
		denial_describe(denial, push_object(rows));
	denials_report(c->ws, &result.denials);
	if (result.in_setup)
		return err_set(e, ERR_FAILED,
			       "the setup command `%.500s` failed (%s); change it with "
			       "`dacli project show --setup`, or try another with --no-setup",
			       setup, check_ending(c->arena, &result));
	return result.passed ||
	       err_set(e, ERR_FAILED,
		       "the command failed (%s); if it lacks a file, see `dacli sandbox path`",
		       check_ending(c->arena, &result));
}

COMMAND(sandbox_try) = {
	.path = "sandbox try",
	.area = AREA_RUNTIMES,
	.summary = "Run a shell command as a check would: confined, on a clean checkout of HEAD",
	.example = "dacli sandbox try 'git log -1'",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	IRREVERSIBLE("Executes a command, confined as a check is",
		     "dacli does not know what the command did in folders opened to it, or on the "
		     "network"),
	OPTIONS(struct rehearsal_args,
		OPT_TEXT(struct rehearsal_args, command, "command", NULL, "The command, in quotes",
			 .positional = true, .required = true),
		OPT_PROJECT(struct rehearsal_args, project, "project", "p",
			    "Whose setup command runs first, if the projects' differ"),
		OPT_FLAG(struct rehearsal_args, no_setup, "no-setup",
			 "Leave out the setup command")),
	.run = run_try,
	.view = "{#dry_run}{#setup}{setup:text}{/}{command:text}{/}{#output}{output:text}{/}",
};

static bool run_path(struct ctx *c, void *parsed, struct err *e)
{
	const struct rehearsal_args *args = parsed;
	auto_runner struct runner runner = {c->ws, c->actor};
	struct datum *described = datum_object(c->arena);

	return rehearse_path(&runner, args->path, described, e) && result_is(c, described);
}

COMMAND(sandbox_path) = {
	.path = "sandbox path",
	.summary = "Say whether writers and checks can read or write a path, and how to allow it",
	.example = "dacli sandbox path /usr",
	.traits = NEEDS_WORKSPACE,
	OPTIONS(struct rehearsal_args,
		OPT_LINE(struct rehearsal_args, path, "path", NULL, "A file or a folder",
			 .names_file = true, .positional = true, .required = true)),
	.run = run_path,
	.view = "{subject} is {state}\n{#remedy}to allow more: {remedy}\n{/}"
		"{#why_not}it should stay so: {why_not}\n{/}",
};
