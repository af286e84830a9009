/* Gemini CLI's --output-format stream-json. */
#include <sys/param.h>

#include "run/decoder.h"

static void on_init(struct stream *s, const json_t *event, UNUSED struct buf *readable)
{
	KEEP(s->session_id, js_get(event, "session_id"));
}

/* A reply comes in fragments, which a tool call or the result ends. */
static void on_message(struct stream *s, const json_t *event, struct buf *readable)
{
	const char *fragment = str_or(js_get(event, "content"), "");
	size_t kept = strlen(s->message);

	if (!str_equal(js_get(event, "role"), "assistant"))
		return;
	decode_progress(s);
	s->written += strlen(fragment);
	snprintf(s->message + kept, sizeof(s->message) - kept, "%s", fragment);
	if (readable)
		buf_puts(readable, fragment);
}

static void on_tool_use(struct stream *s, const json_t *event, struct buf *readable)
{
	s->message[0] = '\0';
	decode_tool(s, js_get(event, "tool_name"),
		    decode_tool_detail(json_object_get(event, "parameters")), readable);
}

/* For a blocked or malformed answer, the result that follows gives no reason. */
static void on_error(struct stream *s, const json_t *event, struct buf *readable)
{
	if (str_equal(js_get(event, "severity"), "error")) {
		decode_failure(s, 0, js_get(event, "message"), readable);
		s->finished = false;
	} else {
		decode_show(readable, "[warning] ", js_get(event, "message"));
	}
}

/* Thinking is billed as output, but only the total includes it. */
static void on_result(struct stream *s, const json_t *event, struct buf *readable)
{
	const json_t *stats = json_object_get(event, "stats");
	const char *error = js_get(json_object_get(event, "error"), "message");
	long long input = decode_count(stats, "input_tokens");

	if (stats)
		decode_settle(s, input,
			      MAX(decode_count(stats, "output_tokens"),
				  decode_count(stats, "total_tokens") - input));
	if (!str_equal(js_get(event, "status"), "error"))
		decode_success(s);
	else if (error || !s->failed)
		decode_failure(s, 0, error, readable);
	s->finished = true;
}

/* Its retries are announced nowhere else. What its tools print never reaches stderr. */
static void on_diagnostic(struct stream *s, const char *line)
{
	/* A subagent's answers print no event, but the next request counts from 1 again. */
	if (!s->finished && str_after(line, "Attempt 1 failed"))
		decode_progress(s);
	if (!s->finished && str_after(line, "Attempt ") && strstr(line, " failed")) {
		decode_retry(s, 0, line, NULL);
		/* It gives up, or does without the request, such as one that chooses a model. */
		s->has_recourse = strstr(line, "Max attempts reached") != NULL;
	}
	if (!s->finished && str_after(line, "Please set an Auth method"))
		decode_failure(s, 401, "it is not logged in", NULL);
	if (!s->finished && strstr(line, "Manual authorization is required"))
		decode_failure(s, 401, "it cannot use or refresh its Google login", NULL);
	/* The result has only the provider's words. The status is in the dump of the error. */
	if (str_after(line, "status: ") &&
	    (s->finished ? s->failure == FAILURE_UNKNOWN : !s->failure))
		s->failure = failure_classify(0, line);
}

static void on_chat_record(struct stream *s, const json_t *record)
{
	const json_t *tokens = json_object_get(record, "tokens");

	if (!json_is_object(tokens))
		return;
	/* After the result, the record only shows that there was a turn. */
	s->turns += decode_usage(
		s, js_get(record, "id"), s->finished ? 0 : decode_count(tokens, "input"),
		s->finished ? 0
			    : decode_count(tokens, "output") + decode_count(tokens, "thoughts"));
}

const struct decoder GEMINI_DECODER = {
	.format = "gemini-stream-json",
	.handlers =
		(const struct handler[]){
			{"init", on_init},
			{"message", on_message},
			{"tool_use", on_tool_use},
			{"tool_result", decode_tool_ended},
			{"error", on_error},
			{"result", on_result},
			{0},
		},
	.marks = ARGV("model", "role", "tool_id", "severity", "stats"),
	.marks_are_shared = true,
	.diagnostic = on_diagnostic,
	.usage_files = ARGV(".gemini/tmp/*/chats/*.jsonl", ".gemini/tmp/*/chats/*/*.jsonl"),
	.usage_record = on_chat_record,
};
