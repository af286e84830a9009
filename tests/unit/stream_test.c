/* Decoding what the vendors print. */
#include "run/stream.h"

#include "base/fs.h"

#include "fixture.h"

static struct stream stream;

static const char *decode(struct str text)
{
	struct buf readable = {a};

	stream = (struct stream){0};
	for (struct str line; str_next(&text, '\n', &line);)
		assert_true(stream_decode(&stream, line, &readable));
	return buf_text(&readable);
}

static struct str recording(const char *name)
{
	const char *path = str_format(a, "tests/fixtures/streams/%s.jsonl", name);
	struct str text;
	struct err e;

	assert_true(fs_read(a, path, 1 << 20, &text, &e));
	return text;
}

TEST(claude_succeeds)
{
	assert_text(decode(recording("claude-ok-partial")),
		    "Working.\n[tool: Bash] echo a\nDone.\n[result] Done.\n");
	assert_true(stream.finished && !stream.failed);
	assert_int_equal(stream.input_tokens, 300);
	assert_int_equal(stream.output_tokens, 30);
}

TEST(claude_is_counted_without_its_result)
{
	struct str text = str_trim(recording("claude-ok-partial"));

	decode(str_slice(text, 0,
			 (size_t)((const char *)memrchr(text.ptr, '\n', text.len) - text.ptr)));
	assert_false(stream.finished);
	assert_int_equal(stream.output_tokens, 30);
	assert_int_equal(stream.turns, 2);
}

TEST(claude_fails_under_the_subtype_success)
{
	assert_non_null(
		strstr(decode(recording("claude-401")), "[retrying] authentication_failed"));
	assert_true(stream.failed);
	assert_non_null(strstr(stream.message, "401"));
}

TEST(codex_succeeds_and_fails)
{
	decode(recording("codex-ok"));
	assert_true(stream.finished && !stream.failed);
	assert_int_equal(stream.output_tokens, 60);
	assert_text(stream.message, "Done.");

	decode(recording("codex-429"));
	assert_true(stream.failed && !stream.has_usage);
	assert_non_null(strstr(stream.message, "429"));
}

TEST(absurd_counts_are_clamped)
{
	decode(str_of("{\"type\":\"result\",\"usage\":{\"input_tokens\":-1,\"output_tokens\":"
		      "9223372036854775807}}"));
	assert_int_equal(stream.input_tokens, 0);
	assert_int_equal(stream.output_tokens, 1LL << 32);
}

TEST(other_lines_are_no_events)
{
	for (const char *const *line = ARGV("", "text", "{", "[]", "{}", "{\"type\":1}"); *line;
	     line++)
		assert_false(stream_decode(&stream, str_of(*line), NULL));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(claude_succeeds),
		cmocka_unit_test(claude_is_counted_without_its_result),
		cmocka_unit_test(claude_fails_under_the_subtype_success),
		cmocka_unit_test(codex_succeeds_and_fails),
		cmocka_unit_test(absurd_counts_are_clamped),
		cmocka_unit_test(other_lines_are_no_events),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
