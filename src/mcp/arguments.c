#include "mcp/arguments.h"

#include <limits.h>

#include "base/text.h"
#include "commands/dispatch.h"
#include "mcp/message.h"
#include "mcp/schema.h"

struct builder {
	struct arena *arena;
	const struct command *command;
	strv flags, positionals;
};

static bool is_absent(const json_t *value)
{
	return !value || json_is_null(value);
}

/* A value as a command line has it, or NULL if its type is not the option's. */
static const char *word_for(struct arena *a, enum opt_type type, const json_t *value)
{
	double number = json_number_value(value);
	bool takes_number = type == TYPE_NUMBER || type == TYPE_DURATION || type == TYPE_OTHERS;

	if (json_is_boolean(value) && (type == TYPE_FLAG || type == TYPE_OTHERS))
		return json_is_true(value) ? "true" : "false";
	if (json_is_integer(value) && takes_number)
		return js_dump(a, value);
	if (json_is_real(value) && takes_number)
		return str_format(a, "%.15g", number);
	return message_text(value) ? str_dup(a, str_of(message_text(value))) : NULL;
}

static bool mistyped(const char *name, enum opt_type type, const json_t *value, struct err *e)
{
	static const char *const EXPECTED[TYPE_OTHERS + 1] = {
		[TYPE_FLAG] = "true or false",	     [TYPE_NUMBER] = "a whole number",
		[TYPE_DURATION] = "a whole number",  [TYPE_LINES] = "an array of strings",
		[TYPE_LIST] = "an array of strings", [TYPE_OTHERS] = "an object of strings",
	};

	if (json_is_string(value) && !message_text(value))
		return err_set(e, ERR_USAGE, "`%s` must not hold a NUL", name);
	return err_set(e, ERR_USAGE, "`%s` must be %s", name, str_or(EXPECTED[type], "a string"));
}

static void add_word(struct builder *b, const struct opt *opt, const char *flag, const char *word)
{
	if (opt->positional)
		strv_push(b->arena, &b->positionals, word);
	else
		strv_push(b->arena, &b->flags, str_format(b->arena, "--%s=%s", flag, word));
}

static bool add_value(struct builder *b, const struct parameter *parameter, const char *flag,
		      const json_t *value, struct err *e)
{
	const char *word = word_for(b->arena, parameter->opt->type, value);

	if (!word)
		return mistyped(parameter->name, parameter->opt->type, value, e);
	add_word(b, parameter->opt, flag, word);
	return true;
}

/* Otherwise a shortcut's parameter named `cmd` would be taken for `run --cmd`. */
static bool is_free_name(const struct command *command, const char *name)
{
	for (const struct opt *opt = command->options; opt->name; opt++)
		if (!opt->positional && str_equal(opt->name, name))
			return false;
	return *name && !strchr(name, '=') && str_index(ARGV("json", "dry-run"), name) < 0;
}

static bool add_members(struct builder *b, const struct parameter *parameter, json_t *object,
			struct err *e)
{
	const char *key;
	json_t *value;

	json_object_foreach (object, key, value) {
		if (!is_free_name(b->command, key))
			return err_set(e, ERR_USAGE, "'%s' cannot be a name in `%s`", key,
				       parameter->name);
		if (!add_value(b, parameter, key, value, e))
			return false;
	}
	return true;
}

static bool add_argument(struct builder *b, const struct parameter *parameter, json_t *value,
			 struct err *e)
{
	const struct opt *opt = parameter->opt;

	if (!opt_is_repeatable(opt))
		return add_value(b, parameter, opt->name, value, e);
	if (opt->type == TYPE_OTHERS ? !json_is_object(value) : !json_is_array(value))
		return mistyped(parameter->name, opt->type, value, e);
	for (size_t i = 0; i < json_array_size(value); i++)
		if (!add_value(b, parameter, opt->name, json_array_get(value, i), e))
			return false;
	return add_members(b, parameter, value, e);
}

static bool check_names(struct arena *a, const struct tool *tool, const parameter_list *parameters,
			json_t *arguments, struct err *e)
{
	strv known = {0};
	const char *key;
	json_t *value;

	vec_each (parameter, parameters)
		strv_push(a, &known, parameter->name);
	strv_push(a, &known, "schema_version");
	json_object_foreach (arguments, key, value)
		if (!strv_has(&known, key))
			return err_set(e, ERR_USAGE, "%s has no argument `%s`; it takes %s",
				       tool->name, text_excerpt(a, str_of(key), NAME_MAX),
				       str_join(a, known.items, ", "));
	return true;
}

static bool check_version(struct arena *a, const json_t *version, struct err *e)
{
	int number;

	return is_absent(version) ||
	       (str_to_int(str_of(word_for(a, TYPE_NUMBER, version)), &number) &&
		number == SCHEMA_VERSION) ||
	       err_set(e, ERR_USAGE, "`schema_version` must be %d, or be left out", SCHEMA_VERSION);
}

/* The flags go first, since the caller's words may hold a `--`. */
static bool finish_any_command(const struct builder *b, struct tool_line *line, struct err *e)
{
	bool json = false;

	if (b->flags.len && !flag_value_parse(str_after(b->flags.items[0], "--json="), &json))
		return mistyped("json", TYPE_FLAG, NULL, e);
	if (!b->positionals.len)
		return err_set(e, ERR_USAGE, "`argv` must not be empty; try [\"help\"]");
	strv_extend(b->arena, &line->words, ARGV(json ? "--json" : NULL));
	strv_extend(b->arena, &line->words, b->positionals.items);
	line->is_structured = json || strv_has(&b->positionals, "--json");
	return true;
}

bool arguments_to_line(struct arena *a, const struct tool *tool, json_t *arguments, bool in_run,
		       struct tool_line *line, struct err *e)
{
	parameter_list parameters = tool_parameters(a, tool);
	struct builder b = {a, tool_command(tool)};

	*line = (struct tool_line){strv_split(a, tool->path, ' '), true, tool_is_quick(tool)};
	if (!check_version(a, json_object_get(arguments, "schema_version"), e) ||
	    !check_names(a, tool, &parameters, arguments, e))
		return false;
	vec_each (parameter, &parameters) {
		json_t *value = json_object_get(arguments, parameter->name);

		if (!is_absent(value) && !add_argument(&b, parameter, value, e))
			return false;
		if (is_absent(value) && parameter_is_required(parameter, in_run))
			return err_set(e, ERR_USAGE, "`%s` is missing", parameter->name);
		if (is_absent(value) && parameter->fallback)
			add_word(&b, parameter->opt, parameter->opt->name, parameter->fallback);
	}
	if (!tool->path)
		return finish_any_command(&b, line, e);
	strv_extend(a, &line->words, b.flags.items);
	strv_extend(a, &line->words, ARGV(tool->prints_json ? "--json" : NULL));
	strv_push(a, &line->words, "--");
	strv_extend(a, &line->words, b.positionals.items);
	return true;
}
