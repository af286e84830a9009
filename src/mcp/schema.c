#include "mcp/schema.h"

#include "mcp/tools.h"

static void describe_type(const struct opt *opt, struct datum *schema)
{
	switch (opt->type) {
	case TYPE_FLAG:
		put_text(schema, "type", "boolean");
		break;
	case TYPE_NUMBER:
	case TYPE_DURATION:
		put_text(schema, "type", "integer");
		put_int(schema, "minimum", !opt->allows_zero);
		break;
	case TYPE_LINES:
	case TYPE_LIST:
		put_text(schema, "type", "array");
		put_text(put_object(schema, "items"), "type", "string");
		break;
	case TYPE_OTHERS:
		put_text(schema, "type", "object");
		put_text(put_object(schema, "additionalProperties"), "type", "string");
		break;
	default:
		put_text(schema, "type", "string");
		if (opt->choices)
			put_list(schema, "enum", opt->choices);
	}
}

static const char *help_for(struct arena *a, const struct parameter *parameter, bool in_run)
{
	const struct opt *opt = parameter->opt;

	/* What follows a semicolon is the command's own default. */
	if (parameter->fallback)
		return str_dup(a, (struct str){opt->help, strcspn(opt->help, ";")});
	if (opt->type == TYPE_DURATION)
		return str_format(a, "In seconds. %s", opt->help);
	/* Such as o,m,p, which a command's help shows beside the flag. */
	if (opt->value && strpbrk(opt->value, ",:"))
		return str_format(a, "As %s. %s", opt->value, opt->help);
	if (in_run && opt->type == TYPE_TASK && opt->required && !strchr(opt->help, ';'))
		return str_format(a, "%s; your own by default", opt->help);
	return opt->help;
}

static void describe_parameter(struct arena *a, const struct parameter *parameter, bool in_run,
			       struct datum *schema)
{
	int number;

	describe_type(parameter->opt, schema);
	put_text(schema, "description", help_for(a, parameter, in_run));
	if (str_to_int(str_of(parameter->fallback), &number))
		put_int(schema, "default", number);
	else if (parameter->fallback)
		put_bool(schema, "default", str_equal(parameter->fallback, "true"));
}

static void describe_version(struct datum *schema)
{
	put_text(schema, "type", "integer");
	put_int(schema, "minimum", SCHEMA_VERSION);
	put_int(schema, "maximum", SCHEMA_VERSION);
}

static void describe_input(struct arena *a, const struct tool *tool, bool in_run,
			   struct datum *schema)
{
	parameter_list parameters = tool_parameters(a, tool);
	strv required = {0};

	put_text(schema, "type", "object");

	struct datum *properties = put_object(schema, "properties");
	vec_each (parameter, &parameters) {
		if (in_run && (parameter->opt->closed_to_runs || parameter->opt->privileged))
			continue;
		describe_parameter(a, parameter, in_run, put_object(properties, parameter->name));
		if (parameter_is_required(parameter, in_run))
			strv_push(a, &required, parameter->name);
	}
	/* A spawned agent pays for each word with every request, and has no use for this. */
	if (!in_run)
		describe_version(put_object(properties, "schema_version"));
	if (required.len)
		put_list(schema, "required", required.items);
	put_bool(schema, "additionalProperties", false);
}

/* What result.c puts in `structuredContent`. */
static void describe_output(struct arena *a, const struct tool *tool, struct datum *schema)
{
	put_text(schema, "type", "object");

	struct datum *properties = put_object(schema, "properties");
	put_text(put_object(properties, "result"), "description",
		 str_format(a, "What `dacli %s --json` prints", tool->path));
	for (const char *const *name = ARGV("output", "notes", "error"); *name; name++)
		put_text(put_object(properties, *name), "type", "string");

	struct datum *refused = put_object(properties, "refused");
	put_text(refused, "type", "object");
	put_list(refused, "required", ARGV("reason", "next"));
	put_bool(schema, "additionalProperties", false);
}

static void describe_hints(const struct tool *tool, struct datum *hints)
{
	put_bool(hints, "readOnlyHint", !tool_command(tool)->effect);
	put_bool(hints, "destructiveHint", tool_is_open_ended(tool));
	put_bool(hints, "openWorldHint", tool_is_open_ended(tool));
}

void schema_list_tools(struct arena *a, bool in_run, bool is_structured, struct datum *list)
{
	for (const struct tool *tool = tools; tool->name; tool++) {
		const struct command *command = tool_command(tool);

		if (in_run && !(command->traits & (OPEN_TO_RUNS | DEFINES)))
			continue;

		struct datum *described = push_object(list);
		put_text(described, "name", tool->name);
		put_text(described, "description", str_or(tool->summary, command->summary));
		describe_input(a, tool, in_run, put_object(described, "inputSchema"));
		/* `cli` has none, since a schema would oblige it to give JSON always. */
		if (is_structured && tool->path && !in_run)
			describe_output(a, tool, put_object(described, "outputSchema"));
		describe_hints(tool, put_object(described, "annotations"));
	}
}
