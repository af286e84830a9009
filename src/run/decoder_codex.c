/* Codex's `exec --json`. */
#include <ctype.h>

#include "run/decoder.h"

/* The counts are a thread's totals, earlier runs included. Only their growth is added. */
static void count(struct stream *s, const char *thread, const json_t *usage)
{
	if (usage)
		decode_usage(s, thread, decode_count(usage, "input_tokens"),
			     decode_count(usage, "output_tokens"));
}

static void on_thread(struct stream *s, const json_t *event, UNUSED struct buf *readable)
{
	KEEP(s->session_id, js_get(event, "thread_id"));
}

static void on_item_started(struct stream *s, const json_t *event, struct buf *readable)
{
	const json_t *item = json_object_get(event, "item");
	const json_t *changes = json_object_get(item, "changes");
	const char *command = js_get(item, "command");

	for (size_t i = 0; i < json_array_size(changes); i++)
		decode_tool(s, "edit", js_get(json_array_get(changes, i), "path"), readable);
	if (!json_array_size(changes))
		decode_tool(s, command ? "shell" : js_get(item, "type"), command, readable);
}

static void on_item_completed(struct stream *s, const json_t *event, struct buf *readable)
{
	const json_t *item = json_object_get(event, "item");

	decode_tool_ended(s, event, readable);
	if (str_equal(js_get(item, "type"), "error"))
		decode_show(readable, "[warning] ", js_get(item, "message"));
	else if (str_equal(js_get(item, "type"), "agent_message"))
		decode_text(s, js_get(item, "text"), readable);
	else
		decode_progress(s);
	if (str_after(js_get(item, "message"), "Falling back from WebSockets"))
		decode_progress(s);
}

static void on_turn_started(struct stream *s, UNUSED const json_t *event,
			    UNUSED struct buf *readable)
{
	s->turns++;
}

static void on_turn_completed(struct stream *s, const json_t *event, UNUSED struct buf *readable)
{
	count(s, s->session_id, json_object_get(event, "usage"));
	decode_success(s);
}

static void on_turn_failed(struct stream *s, const json_t *event, struct buf *readable)
{
	decode_failure(s, 0, js_get(json_object_get(event, "error"), "message"), readable);
}

/*
 * Behind a proxy that bars WebSockets, every run begins with "Reconnecting... 2/5" and so on, and
 * then works over HTTPS. Only the retries that it does not count go on for ever.
 */
static void on_error(struct stream *s, const json_t *event, struct buf *readable)
{
	const char *attempt = str_after(js_get(event, "message"), "Reconnecting... ");

	decode_retry(s, 0, js_get(event, "message"), readable);
	s->has_recourse = attempt && isdigit((unsigned char)*attempt);
}

static void on_rollout_record(struct stream *s, const json_t *record)
{
	const json_t *payload = json_object_get(record, "payload");
	long long before = s->output_tokens;

	if (str_equal(js_get(record, "type"), "token_usage_record"))
		count(s, js_get(payload, "thread_id"),
		      json_object_get(payload, "thread_token_usage"));
	/* A response that only looks in on a running command prints no event. */
	if (s->output_tokens > before && !s->finished)
		decode_progress(s);
}

const struct decoder CODEX_DECODER = {
	.format = "codex-jsonl",
	.handlers =
		(const struct handler[]){
			{"thread.started", on_thread},
			{"item.started", on_item_started},
			{"item.updated"},
			{"item.completed", on_item_completed},
			{"turn.started", on_turn_started},
			{"turn.completed", on_turn_completed},
			{"turn.failed", on_turn_failed},
			{"error", on_error},
			{0},
		},
	.usage_files = ARGV(".codex/sessions/*/*/*/rollout-*.jsonl"),
	.usage_off_flag = "--ephemeral",
	.usage_record = on_rollout_record,
};
