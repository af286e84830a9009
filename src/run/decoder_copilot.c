/* Copilot CLI's --output-format json. */
#include "run/decoder.h"

static void on_turn_start(struct stream *s, UNUSED const json_t *event, UNUSED struct buf *readable)
{
	s->turns++;
}

static void on_message(struct stream *s, const json_t *event, struct buf *readable)
{
	decode_text(s, js_get(json_object_get(event, "data"), "content"), readable);
}

static void on_fragment(struct stream *s, UNUSED const json_t *event, UNUSED struct buf *readable)
{
	decode_progress(s);
}

static void on_tool_start(struct stream *s, const json_t *event, struct buf *readable)
{
	const json_t *data = json_object_get(event, "data");

	decode_tool(s, js_get(data, "toolName"),
		    decode_tool_detail(json_object_get(data, "arguments")), readable);
}

/* The agent goes on without one that fails, or has already finished. */
static bool is_from_subagent(const json_t *event)
{
	return js_get(event, "agentId") != NULL;
}

static void on_call_failure(struct stream *s, const json_t *event, struct buf *readable)
{
	const json_t *data = json_object_get(event, "data");

	if (!is_from_subagent(event))
		decode_retry(s, js_get_int(data, "statusCode"), js_get(data, "errorMessage"),
			     readable);
}

/* The result, which alone has the session's id, is still to come. */
static void on_error(struct stream *s, const json_t *event, struct buf *readable)
{
	const json_t *data = json_object_get(event, "data");

	if (is_from_subagent(event)) {
		decode_show(readable, "[warning] a subagent failed: ", js_get(data, "message"));
		return;
	}
	decode_failure(s, js_get_int(data, "statusCode"), js_get(data, "message"), readable);
	s->finished = false;
}

static void on_result(struct stream *s, const json_t *event, struct buf *readable)
{
	KEEP(s->session_id, js_get(event, "sessionId"));
	if (s->failed)
		s->finished = true;
	else if (js_get_int(event, "exitCode"))
		decode_failure(s, 0, NULL, readable);
	else
		decode_success(s);
}

/* Its output has no token counts at all. */
static void on_session_record(struct stream *s, const json_t *record)
{
	const json_t *usage = json_object_get(json_object_get(record, "data"), "usage");

	if (str_equal(js_get(record, "type"), "session.usage_record"))
		decode_usage(s, js_get(record, "id"), decode_count(usage, "inputTokens"),
			     decode_count(usage, "outputTokens"));
}

/* Without a login it prints no event. */
static void on_diagnostic(struct stream *s, const char *line)
{
	if (!s->finished && str_after(line, "Error: No authentication information found"))
		decode_failure(s, 401, "it is not logged in", NULL);
}

const struct decoder COPILOT_DECODER = {
	.format = "copilot-json",
	.handlers =
		(const struct handler[]){
			{"assistant.turn_start", on_turn_start},
			{"assistant.message", on_message},
			{"assistant.message_delta", on_fragment},
			{"assistant.reasoning_delta", on_fragment},
			{"assistant.tool_call_delta", on_fragment},
			{"tool.execution_start", on_tool_start},
			{"tool.execution_complete", decode_tool_ended},
			{"model.call_failure", on_call_failure},
			{"session.error", on_error},
			{"result", on_result},
			{0},
		},
	.marks = ARGV("parentId", "ephemeral", "exitCode"),
	.diagnostic = on_diagnostic,
	.usage_files = ARGV(".copilot/session-state/*/events.jsonl"),
	.usage_record = on_session_record,
};
