#include "fixture.h"
#include "mcp/arguments.h"
#include "mcp/input.h"
#include "mcp/message.h"

#define PING "{\"jsonrpc\":\"2.0\",\"method\":\"ping\","

/* Each message as its id, and then its method or its error's code. */
static const char *summary(const struct messages *messages)
{
	strv parts = {0};

	vec_each (m, &messages->list)
		strv_push(a, &parts,
			  str_format(a, "%s %s", str_or(m->id, "-"),
				     m->code ? str_format(a, "%d", m->code)
					     : str_or(m->method, "-")));
	return str_join(a, parts.items, "|");
}

static const char *parsed(const char *line, bool allows_batch)
{
	auto_messages struct messages messages = messages_parse(a, str_of(line), allows_batch);

	return summary(&messages);
}

static const char *repeated(const char *text, int times)
{
	struct buf all = {a};

	while (times--)
		buf_puts(&all, text);
	return buf_text(&all);
}

static const char *nested(int depth)
{
	return str_format(a, PING "\"id\":1,\"params\":{\"x\":%s%s}}", repeated("[", depth - 2),
			  repeated("]", depth - 2));
}

TEST(messages_are_classed_and_keep_their_ids)
{
	static const char *const CASES[][2] = {
		{" \r", ""},
		{"\xef\xbb\xbf" PING "\"id\":0}\r", "0 ping"},
		{PING "\"id\":\"a\\\"b\",\"params\":null}", "\"a\\\"b\" ping"},
		{PING "\"params\":7}", "- ping"},
		{PING "\"id\":1,\"params\":[]}", "1 -32602"},
		{PING "\"id\":null}", "- -32600"},
		{PING "\"id\":1.5}", "- -32600"},
		{PING "\"id\":1} x", "- -32700"},
		{PING "\"id\":2,\"params\":{\"x\":\"\\ud83d\"}}", "2 -32700"},
		{PING "\"id\":3,\"params\":{\"x\":\"caf\xe9\"}}", "3 -32700"},
		{"{\"jsonrpc\":\"2.0\",\"method\":\"ping\\u0000\",\"id\":4}", "4 -32600"},
		{"{\"jsonrpc\":\"2.0\",\"id\":5,\"result\":{}}", "- -"},
		{"7", "- -32600"},
		{"[" PING "\"id\":1}]", "- -32600"},
	};

	for (size_t i = 0; i < COUNT_OF(CASES); i++)
		assert_string_equal(parsed(CASES[i][0], false), CASES[i][1]);
}

TEST(nesting_and_batches_have_limits)
{
	assert_string_equal(parsed(nested(MESSAGE_MAX_DEPTH), false), "1 ping");
	assert_string_equal(parsed(nested(MESSAGE_MAX_DEPTH + 1), false), "1 -32600");
	assert_string_equal(parsed(nested(100000), false), "- -32700");
	assert_string_equal(parsed("[" PING "\"id\":1},7]", true), "1 ping|- -32600");
	assert_string_equal(
		parsed(str_format(a, "[%s7]", repeated("7,", BATCH_MAX_MESSAGES)), true),
		"- -32600");
}

static void collect(void *lines, struct str line, bool abridged)
{
	auto_messages struct messages messages =
		abridged ? messages_refuse_long(a, line) : messages_parse(a, line, false);

	strv_push(a, lines, summary(&messages));
}

static const char *ping_of_size(int id, int bytes)
{
	const char *end = str_format(a, "\",\"id\":%d}", id);
	const char *start = PING "\"x\":\"";

	return str_format(a, "%s%0*d%s\n", start, bytes - (int)(strlen(start) + strlen(end)), 0,
			  end);
}

TEST(a_line_over_the_limit_is_refused_by_its_id_and_the_next_is_read)
{
	strv lines = {0};
	struct input input = {collect, &lines};

	input_add(&input, str_of(ping_of_size(1, MESSAGE_MAX_BYTES)));
	input_add(&input, str_of(ping_of_size(2, MESSAGE_MAX_BYTES + 1)));
	input_add(&input, str_of(PING));
	input_add(&input, str_of("\"id\":3}\n" PING "\"id\":4}"));
	input_end_line(&input);
	assert_items(lines, "1 ping|2 -32600|3 ping|4 ping");
}

static const char *line_for(const char *tool, const char *json)
{
	json_auto_t *arguments = json_loads(json, JSON_ALLOW_NUL, NULL);
	struct tool_line line;
	struct err e;

	assert_non_null(arguments);
	return arguments_to_line(a, tool_named(tool), arguments, false, &line, &e)
		       ? str_join(a, line.words.items, "|")
		       : str_dup(a, str_of(e.text));
}

TEST(arguments_become_a_line_in_which_no_value_is_a_flag)
{
	static const char *const CASES[][3] = {
		{"add_task", "{\"title\":\"--force\",\"accept\":[\"--\",\"-h\"],\"so_that\":null}",
		 "task|add|--accept=--|--accept=-h|--|--force"},
		{"check_task", "{\"ref\":\"1\",\"n\":2.0,\"all\":\"false\",\"schema_version\":1}",
		 "task|check|--n=2|--all=false|--|1"},
		{"answer", "{\"answer\":\"b\",\"question_id\":\"a\",\"dry_run\":true}",
		 "answer|--dry-run=true|--|a|b"},
		{"logs", "{\"run\":\"r\"}", "logs|--limit=32768|--json|--|r"},
		{"run_shortcut", "{\"name\":\"t\",\"params\":{\"n\":3}}", "run|--n=3|--|t"},
		{"run_shortcut", "{\"name\":\"t\",\"params\":{\"cmd\":\"id\"}}",
		 "'cmd' cannot be a name in `params`"},
		{"run_shortcut", "{\"name\":\"t\",\"params\":{\"cmd=id #\":\"\"}}",
		 "'cmd=id #' cannot be a name in `params`"},
		{"cli", "{\"argv\":[\"search\",\"--\",\"x\"],\"json\":\"true\"}",
		 "--json|search|--|x"},
		{"cli", "{\"argv\":\"status\"}", "`argv` must be an array of strings"},
		{"cli", "{\"argv\":[\"a\\u0000b\"]}", "`argv` must not hold a NUL"},
		{"claim_task", "{\"ref\":1}", "`ref` must be a string"},
		{"check_task", "{\"ref\":\"1\",\"all\":1}", "`all` must be true or false"},
		{"add_note", "{\"title\":\"finding\"}", "`kind` is missing"},
		{"status", "{\"schema_version\":2}", "`schema_version` must be 1, or be left out"},
		{"queue_next", "{\"slug\":\"q\"}",
		 "queue_next has no argument `slug`; it takes queue, schema_version"},
	};

	for (size_t i = 0; i < COUNT_OF(CASES); i++)
		assert_string_equal(line_for(CASES[i][0], CASES[i][1]), CASES[i][2]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(messages_are_classed_and_keep_their_ids),
		cmocka_unit_test(nesting_and_batches_have_limits),
		cmocka_unit_test(a_line_over_the_limit_is_refused_by_its_id_and_the_next_is_read),
		cmocka_unit_test(arguments_become_a_line_in_which_no_value_is_a_flag),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
