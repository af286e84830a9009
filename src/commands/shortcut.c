#include "commands/command.h"
#include "run/invocation.h"

struct shortcut_args {
	struct shortcut shortcut;
	const char *event;
};

#define NAME_ARG                                                                                   \
	OPT_LINE(struct shortcut_args, shortcut.name, "name", NULL, "The shortcut",                \
		 .positional = true, .required = true)
#define DEFINITION_OPTIONS                                                                         \
	OPT_CHOICE(struct shortcut_args, shortcut.effect, "effect", shortcut_effect_names,         \
		   "Anyone may read; writing needs rw; destroying also needs --confirm",           \
		   .required = true),                                                              \
		OPT_LINE(struct shortcut_args, shortcut.summary, "summary", "s", "What it does"),  \
		OPT_LINES(struct shortcut_args, shortcut.params, "param", "name[=default]",        \
			  "A parameter"),                                                          \
		OPT_LIST(struct shortcut_args, shortcut.roles, "role", "r",                        \
			 "Keep it to these roles"),                                                \
		OPT_LINE(struct shortcut_args, shortcut.dir, "dir", "d",                           \
			 "Where it runs, below the root"),                                         \
		OPT_TEXT(struct shortcut_args, shortcut.why, "why", "text",                        \
			 "Why it exists, for its readers")

static void describe(const struct shortcut *s, struct datum *row)
{
	put_text(row, "name", s->name);
	put_text(row, "summary", s->summary);
	put_text(row, "command", s->command);
	put_text(row, "effect", s->effect);
	put_list(row, "params", s->params.items);
	put_list(row, "roles", s->roles.items);
	put_text(row, "dir", s->dir);
}

static bool run_add(struct ctx *c, void *parsed, struct err *e)
{
	struct shortcut_args *args = parsed;

	if (!(args->event ? invocation_promote(c->ws, c->actor, args->event, &args->shortcut, e)
			  : shortcut_add(c->ws, c->actor, &args->shortcut, e)))
		return false;
	describe(&args->shortcut, result_object(c));
	return true;
}

COMMAND(add) = {
	.path = "shortcut add",
	.area = AREA_PROCESS,
	.summary = "Give a shell command a name and parameters",
	.example = "dacli shortcut add todo --command 'git grep TODO [[-- {{path}}]]' --param path "
		   "--effect read",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN | DEFINES,
	UNDOABLE("Adds a shortcut"),
	OPTIONS(struct shortcut_args, NAME_ARG,
		OPT_TEXT(struct shortcut_args, shortcut.command, "command", "template",
			 "Shell text with {{param}} placeholders and [[ optional ]] groups",
			 .required = true),
		DEFINITION_OPTIONS),
	.run = run_add,
	.view = "{^dry_run}shortcut {name} added\n{/}",
};

COMMAND(promote) = {
	.path = "shortcut promote",
	.summary = "Make a shortcut of a command that `run --cmd` has executed twice",
	.example = "dacli shortcut promote size --from-event 01MBBKKF37C8 --effect read",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Adds a shortcut"),
	.gate = "The command has been executed twice",
	OPTIONS(struct shortcut_args, NAME_ARG,
		OPT_LINE(struct shortcut_args, event, "from-event", "id", "One of its run events",
			 .required = true),
		DEFINITION_OPTIONS),
	.run = run_add,
	.view = "{^dry_run}shortcut {name} added: {/}{command:text}",
};

static bool run_rm(struct ctx *c, void *parsed, struct err *e)
{
	const struct shortcut_args *args = parsed;

	if (!shortcut_remove(c->ws, args->shortcut.name, e))
		return false;
	put_text(result_object(c), "name", args->shortcut.name);
	return true;
}

COMMAND(rm) = {
	.path = "shortcut rm",
	.summary = "Remove a shortcut",
	.example = "dacli shortcut rm count",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN | DEFINES,
	UNDOABLE("Deletes a shortcut"),
	OPTIONS(struct shortcut_args, NAME_ARG),
	.run = run_rm,
	.view = "{^dry_run}shortcut {name} removed\n{/}",
};

struct run_args {
	struct invocation_request request;
	bool list;
};

static bool list_shortcuts(struct ctx *c, struct err *e)
{
	shortcut_list shortcuts;

	if (!shortcut_load_all(c->ws, &shortcuts, e))
		return false;

	struct datum *rows = put_array(result_object(c), "shortcuts");
	vec_each (s, &shortcuts)
		describe(s, push_object(rows));
	return true;
}

static bool run_run(struct ctx *c, void *parsed, struct err *e)
{
	const struct run_args *args = parsed;
	const struct invocation_request *request = &args->request;
	struct invocation done;

	if (request->arguments.len && !request->name)
		return err_set(e, ERR_USAGE, "unknown flag --%s", request->arguments.items[0]);
	if (!!request->name + !!request->command + args->list != 1)
		return err_set(e, ERR_USAGE,
			       "give exactly one of a shortcut's name, --cmd and --list");
	if (args->list)
		return list_shortcuts(c, e);

	bool ok = invoke(c->ws, c->actor, c->shell, request, &done, e);
	if (done.command)
		put_text(result_object(c), "command", done.command);
	if (done.event) {
		put_int(c->result, "exit_code", done.code);
		put_text(c->result, "event", done.event);
	}
	return ok;
}

COMMAND(run) = {
	.path = "run",
	.area = AREA_PROCESS,
	.summary = "Execute a shortcut or a shell command, and record that",
	.example = "dacli run count --shelf \"A 1\"",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS | HAS_DRY_RUN,
	IRREVERSIBLE("Executes a command with the caller's own access, and appends an event",
		     "dacli does not know what the command did"),
	.gate = "The shortcut's effect and roles; --cmd needs rw",
	OPTIONS(struct run_args,
		OPT_LINE(struct run_args, request.name, "name", NULL, "The shortcut",
			 .positional = true),
		OPT_OTHERS(struct run_args, request.arguments, "<param>", "value",
			   "One of the shortcut's parameters"),
		OPT_FLAG(struct run_args, request.confirmed, "confirm",
			 "Allow a destructive shortcut"),
		OPT_TEXT(struct run_args, request.command, "cmd", "text",
			 "Execute this instead; needs the rw grant"),
		OPT_FLAG(struct run_args, list, "list", "List the shortcuts instead")),
	.run = run_run,
	.view = "{^event}{command:text}{/}"
		"{#shortcuts}{name}\t{effect}\t{params}\t{summary}{^summary}{command}{/}{#roles} "
		"[{.}]{/}\n{/}",
};
