#include "run/stream.h"

#include <stdio.h>
#include <sys/param.h>

#include "base/json.h"

#define KEEP(field, text) snprintf(field, sizeof(field), "%s", str_or(text, ""))

static void say(struct buf *readable, const char *prefix, const char *text)
{
	if (!readable || !text || !*text)
		return;
	buf_puts(readable, prefix);
	buf_puts(readable, text);
	buf_puts(readable, str_ends(text, "\n") ? "" : "\n");
}

static void use_tool(struct stream *s, const char *name, const char *detail, struct buf *readable)
{
	snprintf(s->tool, sizeof(s->tool), "%s%s%s", name, detail ? ": " : "", str_or(detail, ""));
	if (readable)
		buf_printf(readable, "[tool: %s]%s%s\n", name, detail ? " " : "",
			   str_or(detail, ""));
}

/* Clamped, so that no sum of what an agent prints can overflow. */
static long long count_of(const json_t *usage, const char *key)
{
	long long count = js_get_int(usage, key);

	return count < 0 ? 0 : MIN(count, 1LL << 32);
}

static void count_usage(struct stream *s, struct message_usage *message, const json_t *usage)
{
	long long input = MAX(message->input, count_of(usage, "input_tokens"));
	long long output = MAX(message->output, count_of(usage, "output_tokens"));

	s->input_tokens += input - message->input;
	s->output_tokens += output - message->output;
	s->has_usage |= usage != NULL;
	message->input = input;
	message->output = output;
}

/* Returns the message's place among the recent ones. */
static size_t count_message(struct stream *s, const json_t *message)
{
	struct message_usage seen = {0};
	size_t place = 0;

	KEEP(seen.id, js_get(message, "id"));
	while (place < STREAM_RECENT_MESSAGES && !str_equal(s->recent[place].id, seen.id))
		place++;
	if (place == STREAM_RECENT_MESSAGES || !seen.id[0]) {
		place = s->next_recent++ % STREAM_RECENT_MESSAGES;
		s->recent[place] = seen;
		s->turns++;
	}
	count_usage(s, &s->recent[place], json_object_get(message, "usage"));
	return place;
}

static void claude_assistant(struct stream *s, const json_t *event, struct buf *readable)
{
	const json_t *message = json_object_get(event, "message");
	const json_t *content = json_object_get(message, "content");

	count_message(s, message);
	for (size_t i = 0; i < json_array_size(content); i++) {
		const json_t *block = json_array_get(content, i);
		const json_t *input = json_object_get(block, "input");

		if (str_equal(js_get(block, "type"), "text"))
			say(readable, "", js_get(block, "text"));
		else if (str_equal(js_get(block, "type"), "tool_use"))
			use_tool(s, str_or(js_get(block, "name"), "?"),
				 str_or(js_get(input, "command"), js_get(input, "file_path")),
				 readable);
	}
}

/* Only message_delta has the real count; the other events carry an opening placeholder. */
static void claude_partial(struct stream *s, const json_t *wrapper, UNUSED struct buf *readable)
{
	const json_t *event = json_object_get(wrapper, "event");

	if (str_equal(js_get(event, "type"), "message_start"))
		s->streaming = count_message(s, json_object_get(event, "message"));
	else if (str_equal(js_get(event, "type"), "message_delta"))
		count_usage(s, &s->recent[s->streaming], json_object_get(event, "usage"));
}

static void claude_tool_result(struct stream *s, UNUSED const json_t *event,
			       UNUSED struct buf *readable)
{
	s->tool[0] = '\0';
}

static void claude_system(struct stream *s, const json_t *event, struct buf *readable)
{
	if (js_get(event, "session_id"))
		KEEP(s->session_id, js_get(event, "session_id"));
	if (str_equal(js_get(event, "subtype"), "api_retry")) {
		snprintf(s->tool, sizeof(s->tool), "retrying: %s",
			 str_or(js_get(event, "error"), "error"));
		say(readable, "[retrying] ", js_get(event, "error"));
	}
}

static void finish(struct stream *s, const json_t *usage, bool failed)
{
	s->finished = true;
	s->failed = failed;
	s->tool[0] = '\0';
	if (!usage)
		return;
	s->has_usage = true;
	s->input_tokens = count_of(usage, "input_tokens");
	s->output_tokens = count_of(usage, "output_tokens");
}

/* A failed run still says "subtype":"success", so only is_error counts. */
static void claude_result(struct stream *s, const json_t *event, struct buf *readable)
{
	claude_system(s, event, readable);
	finish(s, json_object_get(event, "usage"),
	       json_is_true(json_object_get(event, "is_error")));
	s->turns = count_of(event, "num_turns");
	s->cost_usd = json_number_value(json_object_get(event, "total_cost_usd"));
	KEEP(s->message, str_or(js_get(event, "result"), js_get(event, "subtype")));
	say(readable, s->failed ? "[error] " : "[result] ", js_get(event, "result"));
}

static void codex_thread(struct stream *s, const json_t *event, UNUSED struct buf *readable)
{
	KEEP(s->session_id, js_get(event, "thread_id"));
}

static void codex_item_started(struct stream *s, const json_t *event, struct buf *readable)
{
	const json_t *item = json_object_get(event, "item");
	const json_t *changes = json_object_get(item, "changes");
	const char *command = js_get(item, "command");

	for (size_t i = 0; i < json_array_size(changes); i++)
		use_tool(s, "edit", js_get(json_array_get(changes, i), "path"), readable);
	if (!json_array_size(changes))
		use_tool(s, command ? "shell" : str_or(js_get(item, "type"), "?"), command,
			 readable);
}

static void codex_item_completed(struct stream *s, const json_t *event, struct buf *readable)
{
	const json_t *item = json_object_get(event, "item");

	s->tool[0] = '\0';
	say(readable, "[warning] ", js_get(item, "message"));
	if (str_equal(js_get(item, "type"), "agent_message")) {
		KEEP(s->message, js_get(item, "text"));
		say(readable, "", js_get(item, "text"));
	}
}

static void codex_turn_started(struct stream *s, UNUSED const json_t *event,
			       UNUSED struct buf *readable)
{
	s->turns++;
}

static void codex_turn_ended(struct stream *s, const json_t *event, struct buf *readable)
{
	const char *error = js_get(json_object_get(event, "error"), "message");

	finish(s, json_object_get(event, "usage"), str_equal(js_get(event, "type"), "turn.failed"));
	if (error)
		KEEP(s->message, error);
	say(readable, "[error] ", error);
}

static void codex_error(struct stream *s, const json_t *event, struct buf *readable)
{
	KEEP(s->tool, js_get(event, "message"));
	say(readable, "[retrying] ", js_get(event, "message"));
}

/* The vendors' event types do not overlap, so a transcript needs no label to be read. */
static const struct {
	const char *type;
	void (*decode)(struct stream *s, const json_t *event, struct buf *readable);
} DECODERS[] = {
	{"assistant", claude_assistant},
	{"stream_event", claude_partial},
	{"user", claude_tool_result},
	{"system", claude_system},
	{"result", claude_result},
	{"thread.started", codex_thread},
	{"item.started", codex_item_started},
	{"item.completed", codex_item_completed},
	{"turn.started", codex_turn_started},
	{"turn.completed", codex_turn_ended},
	{"turn.failed", codex_turn_ended},
	{"error", codex_error},
};

bool stream_decode(struct stream *s, struct str line, struct buf *readable)
{
	json_auto_t *event =
		str_starts(line, "{") ? json_loadb(line.ptr, line.len, JSON_ALLOW_NUL, NULL) : NULL;

	for (size_t i = 0; event && i < COUNT_OF(DECODERS); i++) {
		if (str_equal(js_get(event, "type"), DECODERS[i].type)) {
			DECODERS[i].decode(s, event, readable);
			return true;
		}
	}
	return false;
}
