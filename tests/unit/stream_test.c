/* Decoding what the vendors print. */
#include "run/stream.h"

#include <time.h>

#include "base/fs.h"
#include "run/decoder.h"
#include "run/transcript.h"

#include "fixture.h"

static struct stream stream;

static const char *decode_as(const char *format, struct str text)
{
	struct buf readable = {a};

	stream = (struct stream){stream_decoder(format)};
	for (struct str line; str_next(&text, '\n', &line);)
		assert_true(stream_decode(&stream, line, &readable));
	return buf_text(&readable);
}

static const char *decode(struct str text)
{
	return decode_as(NULL, text);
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

TEST(claude_counts_its_subagents)
{
	decode(recording("claude-subagent"));
	assert_int_equal(stream.input_tokens, 1000);
	assert_int_equal(stream.output_tokens, 100);
}

TEST(gemini_succeeds)
{
	assert_text(decode(recording("gemini-success")),
		    "[tool: run_shell_command] dacli note add hello\n"
		    "[tool: write_file] /work-dir/ws/out.txt\nAll done.");
	assert_int_equal(stream.input_tokens, 300);
	assert_int_equal(stream.output_tokens, 60);
	assert_text(stream.message, "All done.");
}

TEST(copilot_succeeds_with_no_count)
{
	assert_text(decode(recording("copilot-success")),
		    "[tool: bash] dacli note add hello\n[tool: create] /work-dir/ws/out.txt\nAll "
		    "done.\n");
	assert_text(stream.session_id, "c615a878-bf46-4ce6-8aa8-c4cd19a69557");
	assert_false(stream.has_usage);
	stream_estimate(&stream);
	assert_true(stream.estimated);
	assert_int_equal(stream.output_tokens, 15);
}

TEST(opencode_succeeds)
{
	assert_text(decode(recording("opencode-success")),
		    "[tool: bash] dacli note add hello\n[tool: write] /work-dir/ws/out.txt\nAll "
		    "done.\n");
	assert_int_equal(stream.output_tokens, 60);
	assert_int_equal(stream.turns, 3);
}

/* Each is decoded by its format, and again as a transcript that names none. */
TEST(every_recording_ends_in_its_class)
{
	static const struct {
		const char *format, *name, *class;
	} CASES[] = {
		{"stream-json", "claude-subagent", "none"},
		{"stream-json", "claude-401", "authentication"},
		{"stream-json", "claude-no-login", "authentication"},
		{"stream-json", "claude-429", "rate_limit"},
		{"stream-json", "claude-500", "unavailable"},
		{"stream-json", "claude-unreachable", "unavailable"},
		{"stream-json", "claude-max-turns", "unknown"},
		{"codex-jsonl", "codex-ok", "none"},
		{"codex-jsonl", "codex-401", "authentication"},
		{"codex-jsonl", "codex-429", "rate_limit"},
		{"codex-jsonl", "codex-500", "unavailable"},
		{"codex-jsonl", "codex-quota", "quota_exhausted"},
		{"gemini-stream-json", "gemini-success", "none"},
		{"gemini-stream-json", "gemini-401", "authentication"},
		{"gemini-stream-json", "gemini-429", "rate_limit"},
		{"gemini-stream-json", "gemini-turn-limit", "unknown"},
		{"copilot-json", "copilot-success", "none"},
		{"copilot-json", "copilot-denied-write", "none"},
		{"copilot-json", "copilot-401", "authentication"},
		{"copilot-json", "copilot-429", "rate_limit"},
		{"opencode-json", "opencode-success", "none"},
		{"opencode-json", "opencode-401", "authentication"},
		{"opencode-json", "opencode-429", "rate_limit"},
	};

	for (size_t i = 0; i < COUNT_OF(CASES); i++) {
		const char *unlabelled = decode(recording(CASES[i].name));

		assert_text(failure_names[stream.failure], CASES[i].class);
		assert_text(decode_as(CASES[i].format, recording(CASES[i].name)), unlabelled);
		assert_text(failure_names[stream.failure], CASES[i].class);
		assert_true(stream.finished);
		assert_int_equal(stream.failed, stream.failure != FAILURE_NONE);
		assert_true(stream.session_id[0]);
	}
}

TEST(a_retry_shows_the_failure_until_there_is_progress)
{
	decode(recording("codex-unreachable"));
	assert_int_equal(stream.failure, FAILURE_UNAVAILABLE);
	assert_false(stream.finished);
	stream_decode(&stream, str_of("{\"type\":\"item.started\"}"), NULL);
	assert_int_equal(stream.failure, FAILURE_NONE);
	assert_int_equal(stream.retries, 0);
}

TEST(errors_are_classed_by_status_and_then_by_text)
{
	assert_int_equal(failure_classify(400, "violates our Usage Policy"),
			 FAILURE_POLICY_REFUSAL);
	assert_int_equal(failure_classify(400, "API key not valid"), FAILURE_AUTHENTICATION);
	assert_int_equal(failure_classify(0, "Token refresh failed: 401"), FAILURE_AUTHENTICATION);
	assert_int_equal(failure_classify(404, NULL), FAILURE_PERMANENT_INPUT);
	assert_int_equal(failure_classify(429, "this API key is too fast"), FAILURE_RATE_LIMIT);
	assert_int_equal(failure_classify(429, "insufficient_quota"), FAILURE_QUOTA_EXHAUSTED);
	assert_int_equal(failure_classify(429, "limiting requests (not your usage limit)"),
			 FAILURE_RATE_LIMIT);
	assert_int_equal(failure_classify(0, "Your workspace is out of credits."),
			 FAILURE_QUOTA_EXHAUSTED);
	assert_int_equal(failure_classify(0, "failed with status 503."), FAILURE_UNAVAILABLE);
	assert_int_equal(failure_classify(0, "line 429 is wrong"), FAILURE_UNKNOWN);
}

TEST(a_failing_test_is_no_provider_failure)
{
	assert_int_equal(failure_classify_output("FAILED test_connection"), FAILURE_UNKNOWN);
	assert_int_equal(failure_classify_output("FAIL src/login/authenticate.js"),
			 FAILURE_UNKNOWN);
	assert_int_equal(failure_classify_output("test_rate_limit timed out"), FAILURE_UNKNOWN);
	assert_int_equal(failure_classify_output("APIConnectionError"), FAILURE_UNAVAILABLE);
	assert_int_equal(failure_classify_output("HTTP 503"), FAILURE_UNAVAILABLE);
	assert_int_equal(failure_classify_output("Rate limit reached"), FAILURE_RATE_LIMIT);
}

TEST(announced_waits_are_read)
{
	assert_int_equal(failure_retry_after("Retry-After: 30"), 30);
	assert_int_equal(failure_retry_after("Please retry in 1.2s."), 2);
	assert_int_equal(failure_retry_after("try again in 20ms"), 1);
	assert_int_equal(failure_retry_after("try again in 5 minutes"), 300);
	assert_int_equal(failure_retry_after("Please try again in 1m30.5s. 3 left"), 91);
	assert_int_equal(failure_retry_after("try again in 4 days, 2 hours 1 minute."), 352860);
	assert_int_equal(failure_retry_after("Your quota will reset after 2h1m5s."), 7265);
	assert_int_equal(failure_retry_after("retry-after: 30 header"), 30);
	assert_int_equal(failure_retry_after("retry in 5s, 2 attempts left"), 5);
	assert_int_equal(failure_retry_after("retry after 1e999"), 604800);
	assert_int_equal(failure_retry_after("Try again at noon."), 0);
	assert_int_equal(failure_retry_after("Try again at Jan 1st, 2020 5:25 PM."), 0);

	time_t later = time(NULL) + 100000;
	char text[64];
	strftime(text, sizeof(text), "or try again at %b %dth, %Y %I:%M %p.", localtime(&later));
	assert_in_range(failure_retry_after(text), 99990, 100060);
}

static void feed(const char *event)
{
	assert_true(stream_decode(&stream, str_of(event), NULL));
}

TEST(claude_announces_waits_in_its_events)
{
	static const char LIMIT[] =
		"{\"type\":\"rate_limit_event\",\"rate_limit_info\":{\"status\":\"%s\","
		"\"resetsAt\":%lld,\"isUsingOverage\":%s}}";
	static const char RETRY[] = "{\"type\":\"system\",\"subtype\":\"api_retry\","
				    "\"attempt\":%d,\"retry_delay_ms\":%d,\"error_status\":429}";
	long long reset = time(NULL) + 10000;

	decode_as("stream-json", str_of(str_format(a, LIMIT, "allowed_warning", reset, "false")));
	feed(str_format(a, LIMIT, "rejected", reset, "true"));
	feed(str_format(a, RETRY, 6, 18000));
	assert_int_equal(stream.retry_after_s, 0);
	feed(str_format(a, RETRY, 1, 52204));
	assert_int_equal(stream.retry_after_s, 52);
	feed("{\"type\":\"system\",\"subtype\":\"compact_boundary\"}");
	assert_int_equal(stream.failure, FAILURE_NONE);

	feed(str_format(a, LIMIT, "rejected", reset, "false"));
	feed("{\"type\":\"assistant\",\"error\":\"rate_limit\",\"message\":{\"content\":"
	     "[{\"text\":\"You've hit your 5-hour limit\"}]}}");
	assert_int_equal(stream.failure, FAILURE_QUOTA_EXHAUSTED);
	assert_in_range(stream.retry_after_s, 9990, 10000);
}

TEST(codex_has_recourse_while_it_counts_its_retries)
{
	static const char RETRY[] = "{\"type\":\"error\",\"message\":\"Reconnecting... %s\"}";
	json_auto_t *response = js_parse_object(
		str_of("{\"type\":\"token_usage_record\",\"payload\":{\"thread_token_usage\":"
		       "{\"output_tokens\":9}}}"));

	decode_as("codex-jsonl", str_of(str_format(a, RETRY, "5/5 (unexpected status 403)")));
	assert_true(stream.has_recourse);
	feed("{\"type\":\"item.completed\",\"item\":{\"type\":\"error\","
	     "\"message\":\"Falling back from WebSockets to HTTPS transport.\"}}");
	assert_int_equal(stream.failure, FAILURE_NONE);
	feed(str_format(a, RETRY, "waiting for network (Connection failed)"));
	assert_true(stream.failure && !stream.has_recourse);
	stream.decoder->usage_record(&stream, response);
	assert_int_equal(stream.failure, FAILURE_NONE);
}

TEST(opencode_goes_on_after_a_tool_or_an_overflow)
{
	static const char STOP[] = "{\"type\":\"step_finish\",\"part\":{\"reason\":\"stop\"}}";

	decode_as("opencode-json", str_of("{\"type\":\"tool_use\"}"));
	feed(STOP);
	assert_false(stream.finished);
	feed("{\"type\":\"error\",\"error\":{\"name\":\"ContextOverflowError\"}}");
	assert_false(stream.finished);
	feed("{\"type\":\"step_start\"}");
	feed(STOP); /* of the summary */
	assert_false(stream.finished);
	feed("{\"type\":\"step_start\"}");
	feed(STOP);
	assert_true(stream.finished && !stream.failed);
	/* A summary that it makes unforced is followed at once by its own "Continue". */
	feed("{\"type\":\"text\",\"part\":{\"synthetic\":true,\"text\":\"Continue\"}}");
	assert_false(stream.finished);
}

TEST(gemini_gives_its_reason_before_the_result)
{
	static const char ERROR[] =
		"{\"type\":\"error\",\"severity\":\"error\",\"message\":\"Malformed call.\"}";

	decode_as("gemini-stream-json", str_of(ERROR));
	assert_false(stream.finished);
	feed("{\"type\":\"result\",\"status\":\"error\"}");
	assert_true(stream.finished && stream.failed);
	assert_text(stream.message, "Malformed call.");

	decode_as("gemini-stream-json", str_of(ERROR));
	feed("{\"type\":\"result\",\"status\":\"success\"}");
	assert_true(stream.finished && !stream.failed && !stream.failure);
}

TEST(copilot_has_recovered_at_the_first_fragment)
{
	decode_as("copilot-json",
		  str_of("{\"type\":\"model.call_failure\",\"data\":{\"statusCode\":401}}"));
	assert_int_equal(stream.failure, FAILURE_AUTHENTICATION);
	feed("{\"type\":\"assistant.reasoning_delta\"}");
	assert_int_equal(stream.failure, FAILURE_NONE);
}

TEST(copilot_outlives_its_subagents)
{
	assert_text(
		decode(str_of(
			"{\"type\":\"model.call_failure\",\"agentId\":\"2c\",\"ephemeral\":true,"
			"\"data\":{\"statusCode\":400}}\n"
			"{\"type\":\"session.error\",\"agentId\":\"2c\",\"parentId\":\"6a\","
			"\"data\":{\"message\":\"Too long.\"}}")),
		"[warning] a subagent failed: Too long.\n");
	assert_int_equal(stream.failure, FAILURE_NONE);
	feed("{\"type\":\"result\",\"exitCode\":0}");
	assert_true(stream.finished && !stream.failed);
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

static struct stream after_stderr(const char *format, const char *text)
{
	struct transcript *t = arena_new(a, struct transcript);
	const struct secrets none = {a};
	struct err e;

	assert_true(transcript_open(a, "/dev/null", format, &none, t, &e));
	transcript_add(t, PROC_STDERR, str_of(text));
	transcript_close(t);
	return t->stream;
}

TEST(each_diagnostic_is_read_once_and_whole)
{
	const char *long_line = str_format(
		a, "message=\"stream error\" modelID=%0300d error.error=\"Overloaded\"\n", 0);

	assert_int_equal(
		after_stderr("gemini-stream-json", "Attempt 1 failed\nhint: wait\n").retries, 1);
	assert_int_equal(
		after_stderr("gemini-stream-json", "Attempt 2 failed\nAttempt 1 failed\n").retries,
		1);
	assert_int_equal(
		after_stderr("opencode-json",
			     "message=\"stream error\" mode=subagent error.error=\"Overloaded\"\n")
			.retries,
		0);
	assert_false(after_stderr("gemini-stream-json", "Attempt 2 failed\n").has_recourse);
	assert_true(after_stderr("gemini-stream-json", "Attempt 2 failed. Max attempts reached\n")
			    .has_recourse);
	assert_int_equal(after_stderr("opencode-json", long_line).failure, FAILURE_UNAVAILABLE);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(claude_succeeds),
		cmocka_unit_test(each_diagnostic_is_read_once_and_whole),
		cmocka_unit_test(claude_is_counted_without_its_result),
		cmocka_unit_test(claude_fails_under_the_subtype_success),
		cmocka_unit_test(codex_succeeds_and_fails),
		cmocka_unit_test(claude_counts_its_subagents),
		cmocka_unit_test(gemini_succeeds),
		cmocka_unit_test(copilot_succeeds_with_no_count),
		cmocka_unit_test(opencode_succeeds),
		cmocka_unit_test(every_recording_ends_in_its_class),
		cmocka_unit_test(a_retry_shows_the_failure_until_there_is_progress),
		cmocka_unit_test(errors_are_classed_by_status_and_then_by_text),
		cmocka_unit_test(a_failing_test_is_no_provider_failure),
		cmocka_unit_test(announced_waits_are_read),
		cmocka_unit_test(claude_announces_waits_in_its_events),
		cmocka_unit_test(codex_has_recourse_while_it_counts_its_retries),
		cmocka_unit_test(opencode_goes_on_after_a_tool_or_an_overflow),
		cmocka_unit_test(gemini_gives_its_reason_before_the_result),
		cmocka_unit_test(copilot_has_recovered_at_the_first_fragment),
		cmocka_unit_test(copilot_outlives_its_subagents),
		cmocka_unit_test(absurd_counts_are_clamped),
		cmocka_unit_test(other_lines_are_no_events),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
