#include "cli/help.h"

#include "cli/manual.h"
#include "commands/dispatch.h"

#define COMMAND_ROW "  {path}\t{summary}\n"
#define DETAILS "Details:       dacli <command> --help\n"

static const char *const AREA_NAMES[] = {
	[AREA_WORK] = "Getting work done",
	[AREA_SETUP] = "Setting up",
	[AREA_TASKS] = "Tasks",
	[AREA_QUESTIONS] = "Questions and proposals",
	[AREA_NOTES] = "Notes and briefs",
	[AREA_PLANNING] = "Planning and reports",
	[AREA_RUNS] = "Runs",
	[AREA_LANDING] = "Landing",
	[AREA_GITHUB] = "GitHub",
	[AREA_RUNTIMES] = "Runtimes and sandboxes",
	[AREA_ROLES] = "Roles and skills",
	[AREA_PROCESS] = "Process",
	[AREA_TIDYING] = "Undoing and tidying",
	[AREA_OTHER] = "Other",
};

/* In the order in which a newcomer meets them. */
static const char *const COMMON_COMMANDS[] = {
	"work",	  "task add", "task list", "task status", "watch", "logs",
	"answer", "approve",  "undo",	   "doctor",	  NULL,
};

static const struct opt JSON = {TYPE_FLAG, .name = "json", .help = "Print the result as JSON"};

opt_list help_options(struct arena *a, const struct command *command)
{
	opt_list options = {0};

	for (const struct opt *opt = command->options; opt && opt->name; opt++)
		vec_push(a, &options, opt);
	if (command->traits & HAS_DRY_RUN)
		vec_push(a, &options, &OPT_DRY_RUN);
	vec_push(a, &options, &JSON);
	return options;
}

static const char *usage_of(struct arena *a, const struct opt *opt)
{
	const char *choices = opt->choices ? str_join(a, opt->choices, "|") : NULL;

	if (opt->positional)
		return str_or(choices, opt_label(a, opt));
	if (opt->type == TYPE_FLAG)
		return str_format(a, "--%s%s", opt->name, opt->on_by_default ? "=false" : "");
	return str_format(a, "--%s %s", opt->name, str_or(choices, opt->value));
}

const char *help_synopsis(struct arena *a, const struct command *command)
{
	opt_list options = help_options(a, command);
	struct buf synopsis = {a};

	buf_printf(&synopsis, "dacli %s", command->path);
	vec_each (entry, &options) {
		const struct opt *opt = *entry;
		bool optional = !opt->required || opt->type == TYPE_PROJECT;

		buf_printf(&synopsis, optional ? " [%s]%s" : " %s%s", usage_of(a, opt),
			   opt_is_repeatable(opt) ? "..." : "");
	}
	return buf_text(&synopsis);
}

/* Folds between options, to suit a terminal of 80 columns. */
static const char *folded(struct arena *a, const char *synopsis)
{
	enum {
		WIDTH = 80
	};
	struct buf text = {a};
	size_t line_start = 0;

	while (*synopsis) {
		const char *next = strstr(synopsis + 1, " [");
		size_t len = next ? (size_t)(next - synopsis) : strlen(synopsis);

		if (text.len && text.len - line_start + len > WIDTH) {
			line_start = text.len + 1;
			buf_puts(&text, "\n   ");
		}
		buf_add(&text, (struct str){synopsis, len});
		synopsis += len;
	}
	return buf_text(&text);
}

static const char *const TYPE_NAMES[] = {
	[TYPE_FLAG] = "flag",	  [TYPE_LINE] = "line",		[TYPE_TEXT] = "text",
	[TYPE_NUMBER] = "number", [TYPE_DURATION] = "duration", [TYPE_LINES] = "lines",
	[TYPE_LIST] = "list",	  [TYPE_TASK] = "task",		[TYPE_PROJECT] = "project",
	[TYPE_OTHERS] = "others",
};

static void describe_option(struct arena *a, const struct opt *opt, struct datum *row)
{
	put_text(row, "name", opt->name);
	put_text(row, "usage", usage_of(a, opt));
	put_text(row, "help", opt->help);
	put_text(row, "type", TYPE_NAMES[opt->type]);
	if (opt->choices)
		put_list(row, "choices", opt->choices);
	put_bool(row, "positional", opt->positional);
	put_bool(row, "privileged", opt->privileged || opt->defines);
	put_bool(row, "defines", opt->defines);
	put_bool(row, "closed_to_runs", opt->closed_to_runs || opt->privileged);
}

static void describe(struct arena *a, const struct command *command, struct datum *described)
{
	opt_list options = help_options(a, command);

	put_text(described, "path", command->path);
	put_text(described, "area", AREA_NAMES[command_area(command)]);
	put_text(described, "summary", command->summary);
	put_text(described, "synopsis", folded(a, help_synopsis(a, command)));
	put_text(described, "example", command->example);
	put_bool(described, "needs_rw", command->traits & NEEDS_RW);
	put_bool(described, "open_to_runs", command->traits & OPEN_TO_RUNS);
	put_bool(described, "defines", command->traits & DEFINES);
	put_text(described, "effect", command->effect);
	put_text(described, "gate", command->gate);
	put_text(described, "irreversible", command->irreversible);
	put_text(described, "undo_leaves", command->undo_leaves);

	struct datum *rows = put_array(described, "options");
	vec_each (opt, &options)
		describe_option(a, *opt, push_object(rows));
}

struct help help_for_command(struct arena *a, const struct command *command)
{
	struct help help = {datum_object(a),
			    "{synopsis:text}\n{summary}.\n"
			    "{#irreversible}It cannot be undone: {irreversible}.\n{/}"
			    "{#undo_leaves}`dacli undo` does not take back {undo_leaves}.\n{/}"
			    "\n{#options}  "
			    "{usage}\t{help}\n{/}\nExample:\n  {example}\n"};

	describe(a, command, help.data);
	return help;
}

struct help help_for_group(struct arena *a, const char *group)
{
	command_list commands = commands_all(a);
	struct help help = {datum_array(a),
			    "{#.}" COMMAND_ROW
			    "{/}\n{#.}{#_example}Example:       {_example}\n{/}{/}" DETAILS};

	vec_each (command, &commands) {
		if (group && !str_after(str_after((*command)->path, group), " "))
			continue;

		struct datum *row = push_object(help.data);
		describe(a, *command, row);
		put_text(row, TEXT_ONLY "example",
			 help.data->len == 1 ? (*command)->example : NULL);
	}
	return help;
}

static struct datum *list_common(struct arena *a)
{
	command_list commands = commands_all(a);
	struct datum *rows = datum_array(a);

	for (const char *const *path = COMMON_COMMANDS; *path; path++)
		vec_each (command, &commands)
			if (str_equal((*command)->path, *path))
				describe(a, *command, push_object(rows));
	return rows;
}

static struct datum *list_by_area(struct arena *a)
{
	command_list commands = commands_all(a);
	struct datum *listing = datum_array(a);

	for (enum area area = AREA_UNSET + 1; area <= AREA_OTHER; area++) {
		struct datum *rows = NULL;

		vec_each (command, &commands) {
			if (command_area(*command) != area)
				continue;
			if (!rows) {
				struct datum *section = push_object(listing);

				put_text(section, "area", AREA_NAMES[area]);
				rows = put_array(section, "commands");
			}
			describe(a, *command, push_object(rows));
		}
	}
	return listing;
}

struct help help_for_program(struct arena *a, enum help_extent extent)
{
	if (extent == HELP_COMMON)
		return (struct help){list_common(a),
				     "dacli hands tasks to confined coding agents, checks their "
				     "work and lands it.\n\n"
				     "{#.}" COMMAND_ROW "{/}\n"
				     "Start with:    dacli work \"<what to do>\" --verify \"<test "
				     "command>\"\n" DETAILS "Every command: dacli help --all\n"};
	if (extent == HELP_ALL)
		return (struct help){list_by_area(a),
				     "{#.}{area}\n{#commands}" COMMAND_ROW "{/}\n{/}" DETAILS};

	struct help manual = {datum_object(a), "{page:text}"};
	put_text(manual.data, "page", manual_page(a, list_by_area(a)));
	return manual;
}
