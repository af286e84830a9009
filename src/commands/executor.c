#include "base/env.h"
#include "commands/command.h"
#include "run/executor_edit.h"
#include "run/remote/roll_call.h"

static void describe(struct arena *a, const struct executor *x, struct datum *row)
{
	struct err missing;

	put_text(row, "name", x->name);
	put_text(row, "binary", x->command.items[0]);
	put_bool(row, "installed", executor_is_installed(a, x, &missing));
	put_bool(row, "built_in", x->built_in);

	struct datum *hosts = put_array(row, "hosts");
	vec_each (host, &x->hosts) {
		struct datum *entry = push_object(hosts);

		put_text(entry, "host", host->name);
		put_int(entry, "slots", host->slots);
	}
}

static bool run_add(struct ctx *c, void *draft, struct err *e)
{
	struct executor added;

	if (!executor_add(c->ws, c->actor, draft, &added, e))
		return false;
	describe(c->arena, &added, result_object(c));
	return true;
}

COMMAND(add) = {
	.path = "executor add",
	.area = AREA_RUNTIMES,
	.summary = "Define how to start agents and checks on other machines",
	.example = "dacli executor add lab --preset ssh --host build1=4 --host me@build2=8",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN | DEFINES,
	UNDOABLE("Adds an executor"),
	.gate = "No credential in --env",
	OPTIONS(struct executor_draft,
		OPT_LINE(struct executor_draft, name, "name", NULL, "What --executor will call it",
			 .positional = true, .required = true),
		OPT_LINE(struct executor_draft, preset, "preset", "p",
			 "The built-in executor to start from: slurm or ssh"),
		OPT_LIST(struct executor_draft, hosts, "host", "name=slots",
			 "A host, and how many runs it takes at once; 1 by default"),
		OPT_LINES(struct executor_draft, options, "option", "a",
			  "One more argument for srun or ssh, such as --account=lab",
			  .verbatim = true),
		OPT_LINE(struct executor_draft, program, "program", "path",
			 "Where dacli is on those machines, if not on PATH"),
		OPT_LINE(struct executor_draft, cache, "cache", "dir",
			 "Where its workers keep git objects and checkouts"),
		OPT_LINES(struct executor_draft, command, "arg", "a",
			  "A word of the command; these replace the preset's", .verbatim = true),
		OPT_FLAG(struct executor_draft, through_shell, "through-shell",
			 "That command hands its words to a shell, as ssh does"),
		OPT_FLAG(struct executor_draft, tracked_only, "tracked-only",
			 "Its work needs no submodule, and nothing from .worktreeinclude"),
		OPT_LIST(struct executor_draft, env, "env", "NAME",
			 "A variable that the command needs; credentials are refused")),
	.run = run_add,
	.view = "{^dry_run}executor {name} added\n{/}",
};

static bool run_list(struct ctx *c, UNUSED void *args, struct err *e)
{
	struct executor x;
	strv names;

	if (!executor_names(c->ws, &names, e))
		return false;
	result_array(c);
	vec_each (name, &names) {
		struct err broken;

		if (executor_load(c->ws, *name, NULL, &x, &broken))
			describe(c->arena, &x, push_object(c->result));
		else
			report_warning(c->report, "skipped %s", broken.text);
	}
	return true;
}

COMMAND(list) = {
	.path = "executor list",
	.summary = "List the executors",
	.example = "dacli executor list",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	.run = run_list,
	.view = "{#.}{name}\t{binary}{^installed} (not found){/}{#built_in}, built in{/}"
		"{#hosts} {host}={slots}{/}\n{/}",
};

struct choice_args {
	const char *name, *role;
};

#define CHOICE_OPTIONS                                                                             \
	OPTIONS(struct choice_args,                                                                \
		OPT_LINE(struct choice_args, name, "name", NULL, "The executor",                   \
			 .positional = true, .required = true),                                    \
		OPT_LINE(struct choice_args, role, "role", "r",                                    \
			 "With the resources of this role"))

static bool load_chosen(const struct workspace *ws, const struct choice_args *args,
			struct executor *x, struct err *e)
{
	struct role role;

	return (!args->role || role_load(ws, args->role, &role, e)) &&
	       executor_load(ws, args->name, args->role ? &role : NULL, x, e);
}

static bool run_show(struct ctx *c, void *args, struct err *e)
{
	struct executor x;

	if (!load_chosen(c->ws, args, &x, e))
		return false;

	const struct job_order order = {"dacli", .host = x.hosts.len ? x.hosts.items->name : NULL};
	strv env = executor_env(c->arena, &x);

	describe(c->arena, &x, result_object(c));
	for (enum resource r = 0; r < RESOURCE_COUNT; r++)
		put_text(c->result, resource_keys[r], x.resources.of[r]);
	put_list(c->result, "argv", executor_argv(c->arena, &x, &order).items);
	put_list(c->result, "env", env_names(c->arena, &env).items);
	return true;
}

COMMAND(show) = {
	.path = "executor show",
	.summary = "Show an executor, and the command with which it would start dacli",
	.example = "dacli executor show slurm",
	.traits = NEEDS_WORKSPACE,
	CHOICE_OPTIONS,
	.run = run_show,
	.view = "{name}{#built_in} (built in){/}\n{#hosts}host:\t{host}, {slots} slot(s)\n{/}"
		"command:\t{argv:words}\nits variables:\t{env}\n",
};

static bool run_check(struct ctx *c, void *args, struct err *e)
{
	struct datum *rows = datum_array(c->arena);
	struct executor x;
	bool ok = load_chosen(c->ws, args, &x, e) && executor_roll_call(c->ws, &x, rows, e);

	c->result = rows->len ? rows : NULL;
	return ok;
}

COMMAND(check) = {
	.path = "executor check",
	.summary = "Start a worker on each of an executor's hosts, and say what answers",
	.example = "dacli executor check slurm",
	.traits = NEEDS_WORKSPACE,
	CHOICE_OPTIONS,
	.run = run_check,
	.view = "{#.}{#ok}{#host}{host}:\t{/}{node} answered in {elapsed_ms} ms: dacli {version}, "
		"sandbox {sandbox}\n{/}"
		"{^ok}{#host}{host}:\t{problem}\n{/}{/}{/}",
};

static bool run_rm(struct ctx *c, void *parsed, struct err *e)
{
	const struct executor_draft *args = parsed;

	if (!executor_remove(c->ws, args->name, e))
		return false;
	put_text(result_object(c), "name", args->name);
	return true;
}

COMMAND(rm) = {
	.path = "executor rm",
	.summary = "Remove an executor",
	.example = "dacli executor rm lab",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN | DEFINES,
	UNDOABLE("Deletes an executor"),
	.gate = "No role or setting names it",
	OPTIONS(struct executor_draft,
		OPT_LINE(struct executor_draft, name, "name", NULL, "The executor",
			 .positional = true, .required = true)),
	.run = run_rm,
	.view = "{^dry_run}executor {name} removed\n{/}",
};
