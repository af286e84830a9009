#include "run/adapter_nested.h"

#include <stdint.h>

#include "store/value.h"

static const struct {
	const char *flat, *nested;
} SPELLINGS[] = {
	{"version_flag", "detect.version_flag"},
	{"min_version", "detect.min_version"},
	{"invoke_mode", "invoke.prompt.mode"},
	{"invoke_flag", "invoke.prompt.flag"},
	{"invoke_args", "invoke.args"},
	{"sandbox_ro_args", "capabilities.sandbox_readonly.args"},
	{"model_flag", "capabilities.model_select.flag"},
	{"usage_format", "capabilities.usage_reporting.format"},
	{"skills_native_dir", "capabilities.skills.native.dir"},
	{"skills_context_file", "capabilities.skills.context_file.path"},
	{"slash_command_mode", "capabilities.slash_commands.invoke"},
	{"slash_command_flag", "capabilities.slash_commands.flag"},
	{"slash_command_list", "capabilities.slash_commands.list"},
};

static const char MCP_CONFIG[] =
	"{\"mcpServers\":{\"dacli\":{\"command\":\"dacli\",\"args\":[\"mcp\",\"serve\"]}}}";

/* The value of `key` in `text`, which is "{k: v}" or lines that nest by indentation. */
static const char *member(struct arena *a, const char *text, const char *key)
{
	struct str rest = str_of(text);
	struct buf block = {a};
	size_t level = SIZE_MAX;
	bool inside = false;

	if (str_starts(str_trim(rest), "{")) {
		strv map = value_map(a, text);

		return value_map_get(&map, key);
	}
	for (struct str line; str_next(&rest, '\n', &line);) {
		size_t indent = strspn(line.ptr, " \t");
		strv entry = {0};

		if (!str_trim(line).len || line.ptr[indent] == '#')
			continue;
		if (inside && (indent > level || line.ptr[indent] == '-')) {
			buf_printf(&block, "%.*s\n", STR_ARG(line));
			continue;
		}
		if (inside)
			break;
		if (indent > level)
			continue;
		level = indent;
		value_map_add(a, &entry, line);
		inside = value_map_get(&entry, key) != NULL;
		if (inside && *entry.items[1])
			return entry.items[1];
	}
	return inside ? buf_text(&block) : NULL;
}

/* A list may also be written one "- item" to a line. */
static const char *inline_list(struct arena *a, const char *value)
{
	strv lines = strv_split(a, value, '\n');

	if (!str_ends(value, "\n"))
		return value;
	vec_each (line, &lines)
		*line = value_decode(a, str_of(str_after(*line, "-")));
	return value_of_list(a, lines.items);
}

/* NULL if it is missing or empty, or lies in something that says `supported: false`. */
static const char *lookup(const struct doc *d, const char *path)
{
	strv keys = strv_split(d->arena, path, '.');
	const char *value = doc_get(d, keys.items[0]);

	for (size_t i = 1; value && i < keys.len; i++) {
		if (str_equal(member(d->arena, value, "supported"), "false"))
			return NULL;
		value = member(d->arena, value, keys.items[i]);
	}
	return value && *value ? inline_list(d->arena, value) : NULL;
}

static void add(struct doc *d, const char *key, const char *value)
{
	if (value && !doc_get(d, key))
		doc_set(d, key, value);
}

static bool is_disclaimed(const struct doc *d, const char *capability)
{
	const char *text = member(d->arena, doc_get(d, "capabilities"), capability);

	return str_equal(member(d->arena, text, "supported"), "false");
}

void adapter_flatten(struct doc *d)
{
	const char *resume = lookup(d, "capabilities.resume.flag");
	const char *mcp = lookup(d, "capabilities.mcp.config_flag");

	for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++)
		add(d, SPELLINGS[i].flat, lookup(d, SPELLINGS[i].nested));
	if (resume)
		add(d, "resume_args", value_of_list(d->arena, ARGV(resume, "{{session}}")));
	/* In one word, since such a flag may take several and would swallow the prompt. */
	if (mcp)
		add(d, "mcp_args",
		    value_of_list(d->arena, ARGV(str_format(d->arena, "%s=%s", mcp, MCP_CONFIG))));
	if (is_disclaimed(d, "resume"))
		add(d, "resume_args", "[]");
	if (is_disclaimed(d, "slash_commands"))
		add(d, "slash_command_mode", "unsupported");
}
