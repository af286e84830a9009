#include "mcp/tools.h"

#include <assert.h>

const struct tool tools[] = {
	{"get_context", "context", "ref budget record", .harmless = true},
	{"whoami", "whoami"},
	{"status", "status"},
	{"search", "search", "words project kind limit"},
	{"add_task", "task add",
	 "project title priority estimate accept so_that:so-that depends_on:depends-on verify "
	 "claim force"},
	{"list_tasks", "task list", "project status", .prints_json = true},
	{"claim_task", "task claim", "ref"},
	{"check_task", "task check", "ref n all", .harmless = true},
	{"finish_task", "task done", "ref", .waits = true},
	{"block_task", "task block", "ref by why"},
	{"add_note", "note add",
	 "kind title project about body severity rejected because scope origin"},
	{"ask", "ask", "question about need"},
	{"answer", "answer", "question_id:id answer:text as rejected because"},
	{"run_shortcut", "run", "name params:<param> confirm",
	 "Execute one of the workspace's shortcuts"},
	{"queue_next", "queue next", "queue:slug"},
	{"queue_advance", "queue advance", "queue:slug fail_reason:terminal"},
	/* Detached, because clients cancel a call that takes more than a minute or so. */
	{"spawn", "spawn",
	 "task grant claim role runtime model budget max_tokens:max-tokens timeout detach=true"},
	{"wait", "wait", "runs:run timeout", .waits = true, .harmless = true},
	{"logs", "logs", "run cursor limit=32768 tail", "Read one page of a run's transcript",
	 .prints_json = true},
	{"cli", NULL, "argv json"},
	{0},
};

static const struct command ANY_COMMAND = {
	.path = "",
	.summary = "Run any dacli command; [\"help\", \"--all\"] lists them",
	.traits = OPEN_TO_RUNS,
	IRREVERSIBLE("Whatever the command does", "some commands cannot be"),
	.options =
		(const struct opt[]){
			{TYPE_LINES, .name = "argv", .help = "The words after `dacli`",
			 .positional = true, .required = true},
			{TYPE_FLAG, .name = "json", .help = "Give the result as JSON"},
			{0},
		},
};

const struct tool *tool_named(const char *name)
{
	for (const struct tool *tool = tools; tool->name; tool++)
		if (str_equal(tool->name, name))
			return tool;
	return NULL;
}

const struct command *tool_command(const struct tool *tool)
{
	return tool->path ? command_at(tool->path) : &ANY_COMMAND;
}

static const struct opt *option_named(const struct command *command, struct str name)
{
	const struct opt *opt = command->options;

	while (opt->name && !str_is(name, opt->name))
		opt++;
	assert(opt->name);
	return opt;
}

parameter_list tool_parameters(struct arena *a, const struct tool *tool)
{
	const struct command *command = tool_command(tool);
	struct str rest = str_of(tool->offers);
	parameter_list parameters = {0};

	for (struct str word; str_next(&rest, ' ', &word);) {
		struct str names = {0};
		struct str name = {0};

		str_next(&word, '=', &names);
		str_next(&names, ':', &name);
		vec_push(a, &parameters,
			 {str_dup(a, name), option_named(command, names.len ? names : name),
			  word.len ? str_dup(a, word) : NULL});
	}
	if (command->traits & HAS_DRY_RUN)
		vec_push(a, &parameters, {"dry_run", &OPT_DRY_RUN});
	return parameters;
}

bool parameter_is_required(const struct parameter *parameter, bool in_run)
{
	const struct opt *opt = parameter->opt;

	/* A command may do without its subject for the sake of options that no tool offers. */
	if (opt->positional && opt->type == TYPE_LINE)
		return true;
	return opt->required && opt->type != TYPE_PROJECT && !(in_run && opt->type == TYPE_TASK);
}

bool tool_is_open_ended(const struct tool *tool)
{
	const struct command *command = tool_command(tool);

	return (command->irreversible || command->undo_leaves) && !tool->harmless;
}

bool tool_is_quick(const struct tool *tool)
{
	return !tool->waits && !tool_is_open_ended(tool);
}
