/* Claude Code's --output-format stream-json. */
#include "run/decoder.h"

static bool count(struct stream *s, const char *id, const json_t *holder)
{
	const json_t *usage = json_object_get(holder, "usage");

	return decode_usage(s, id, decode_count(usage, "input_tokens"),
			    decode_count(usage, "output_tokens"));
}

static void count_message(struct stream *s, const json_t *message)
{
	s->turns += count(s, js_get(message, "id"), message);
}

static void on_assistant(struct stream *s, const json_t *event, struct buf *readable)
{
	const json_t *message = json_object_get(event, "message");
	const json_t *content = json_object_get(message, "content");

	/* The CLI words an error as a message of the model's. The result repeats it. */
	if (js_get(event, "error")) {
		char said[sizeof(s->message)];

		snprintf(said, sizeof(said), "%s: %s", js_get(event, "error"),
			 str_or(js_get(json_array_get(content, 0), "text"), ""));
		decode_retry(s, js_get_int(event, "api_error_status"), said, NULL);
		return;
	}
	decode_progress(s);
	count_message(s, message);
	for (size_t i = 0; i < json_array_size(content); i++) {
		const json_t *block = json_array_get(content, i);

		if (str_equal(js_get(block, "type"), "text"))
			decode_text(s, js_get(block, "text"), readable);
		else if (str_equal(js_get(block, "type"), "tool_use"))
			decode_tool(s, js_get(block, "name"),
				    decode_tool_detail(json_object_get(block, "input")), readable);
	}
}

/* Only message_delta has the real count; the other events carry an opening placeholder. */
static void on_partial(struct stream *s, const json_t *wrapper, UNUSED struct buf *readable)
{
	const json_t *event = json_object_get(wrapper, "event");
	const json_t *message = json_object_get(event, "message");

	if (str_equal(js_get(event, "type"), "message_start")) {
		decode_progress(s);
		KEEP(s->streaming, js_get(message, "id"));
		count_message(s, message);
	} else if (str_equal(js_get(event, "type"), "message_delta")) {
		count(s, str_or(js_get(wrapper, "api_message_id"), s->streaming), event);
	}
}

static void on_system(struct stream *s, const json_t *event, struct buf *readable)
{
	if (js_get(event, "session_id"))
		KEEP(s->session_id, js_get(event, "session_id"));
	/* The model has written a summary, which prints no message. */
	if (str_equal(js_get(event, "subtype"), "compact_boundary"))
		decode_progress(s);
	if (!str_equal(js_get(event, "subtype"), "api_retry"))
		return;
	decode_retry(s, js_get_int(event, "error_status"), js_get(event, "error"), readable);
	/* Its own first delay is under a second, so a longer one is the provider's. */
	if (js_get_int(event, "attempt") == 1)
		s->retry_after_s = (int)(decode_count(event, "retry_delay_ms") / 1000);
}

/* A subscription's limit. The error that follows has the time only in words. */
static void on_limit(struct stream *s, const json_t *event, UNUSED struct buf *readable)
{
	const json_t *limit = json_object_get(event, "rate_limit_info");

	if (str_equal(js_get(limit, "status"), "rejected") &&
	    !json_is_true(json_object_get(limit, "isUsingOverage")))
		s->retry_after_s = failure_wait_until(js_get_int(limit, "resetsAt"));
}

/* `usage` leaves out subagents, and `total_cost_usd` includes the runs that this one resumed. */
static void settle(struct stream *s, const json_t *result)
{
	json_t *models = json_object_get(result, "model_usage_since_last_result");
	const json_t *usage = json_object_get(result, "usage");
	long long input = 0;
	long long output = 0;

	for (void *at = json_object_iter(models); at; at = json_object_iter_next(models, at)) {
		const json_t *model = json_object_iter_value(at);

		input += decode_count(model, "inputTokens");
		output += decode_count(model, "outputTokens");
		s->cost_usd += json_number_value(json_object_get(model, "costUSD"));
	}
	if (!models) {
		input = decode_count(usage, "input_tokens");
		output = decode_count(usage, "output_tokens");
		s->cost_usd = json_number_value(json_object_get(result, "total_cost_usd"));
	}
	if (models || usage)
		decode_settle(s, input, output);
	s->turns = s->settled_turns += decode_count(result, "num_turns");
}

/* A failed run still says "subtype":"success", so only is_error counts. */
static void on_result(struct stream *s, const json_t *event, struct buf *readable)
{
	const char *error = json_string_value(json_array_get(json_object_get(event, "errors"), 0));
	const char *said = str_or(js_get(event, "result"), str_or(error, js_get(event, "subtype")));

	on_system(s, event, readable);
	settle(s, event);
	if (json_is_true(json_object_get(event, "is_error"))) {
		decode_failure(s, js_get_int(event, "api_error_status"), said, readable);
		return;
	}
	decode_success(s);
	KEEP(s->message, said);
	decode_show(readable, "[result] ", js_get(event, "result"));
}

/* The output has only placeholders for a subagent's messages. */
static void on_subagent_record(struct stream *s, const json_t *record)
{
	if (!s->finished && str_equal(js_get(record, "type"), "assistant"))
		count_message(s, json_object_get(record, "message"));
}

const struct decoder CLAUDE_DECODER = {
	.format = "stream-json",
	.handlers =
		(const struct handler[]){
			{"assistant", on_assistant},
			{"stream_event", on_partial},
			{"user", decode_tool_ended},
			{"system", on_system},
			{"result", on_result},
			{"rate_limit_event", on_limit},
			{"tool_progress"},
			{0},
		},
	.usage_files = ARGV(".claude/projects/*/*/subagents/*.jsonl"),
	.usage_record = on_subagent_record,
};
