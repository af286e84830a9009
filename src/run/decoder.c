#include "run/decoder.h"

#include <sys/param.h>

void decode_end_line(struct buf *readable)
{
	if (readable && readable->len && readable->ptr[readable->len - 1] != '\n')
		buf_putc(readable, '\n');
}

void decode_show(struct buf *readable, const char *prefix, const char *text)
{
	if (!readable || !text || !*text)
		return;
	decode_end_line(readable);
	buf_puts(readable, prefix);
	buf_puts(readable, text);
	decode_end_line(readable);
}

void decode_progress(struct stream *s)
{
	if (s->retries)
		s->tool[0] = '\0';
	s->finished = s->failed = s->has_recourse = false;
	s->failure = FAILURE_NONE;
	s->retry_after_s = s->retries = s->retries_alike = 0;
}

void decode_text(struct stream *s, const char *text, struct buf *readable)
{
	decode_progress(s);
	s->written += str_of(text).len;
	if (text && *text)
		KEEP(s->message, text);
	decode_show(readable, "", text);
}

void decode_tool(struct stream *s, const char *name, const char *detail, struct buf *readable)
{
	name = str_or(name, "?");
	decode_progress(s);
	s->written += strlen(name) + str_of(detail).len;
	snprintf(s->tool, sizeof(s->tool), "%s%s%s", name, detail ? ": " : "", str_or(detail, ""));
	decode_end_line(readable);
	if (readable)
		buf_printf(readable, "[tool: %s]%s%s\n", name, detail ? " " : "",
			   str_or(detail, ""));
}

const char *decode_tool_detail(const json_t *arguments)
{
	for (const char *const *key = ARGV("command", "file_path", "filePath", "path"); *key; key++)
		if (js_get(arguments, *key))
			return js_get(arguments, *key);
	return NULL;
}

void decode_tool_ended(struct stream *s, UNUSED const json_t *event, UNUSED struct buf *readable)
{
	s->tool[0] = '\0';
}

static long long clamp(long long count)
{
	return count < 0 ? 0 : MIN(count, 1LL << 32);
}

long long decode_count(const json_t *object, const char *key)
{
	return clamp(js_get_int(object, key));
}

bool decode_usage(struct stream *s, const char *id, long long input, long long output)
{
	struct counted fresh = {0};
	struct counted *known = NULL;

	KEEP(fresh.id, id);
	for (size_t i = 0; fresh.id[0] && i < STREAM_RECENT_MESSAGES; i++)
		if (str_equal(s->recent[i].id, fresh.id))
			known = &s->recent[i];

	bool is_new = !known;
	if (is_new) {
		known = &s->recent[s->next_recent++ % STREAM_RECENT_MESSAGES];
		*known = fresh;
	}
	s->input_tokens = clamp(s->input_tokens + MAX(input - known->input, 0));
	s->output_tokens = clamp(s->output_tokens + MAX(output - known->output, 0));
	s->has_usage |= input || output;
	known->input = MAX(known->input, input);
	known->output = MAX(known->output, output);
	return is_new;
}

void decode_settle(struct stream *s, long long input, long long output)
{
	/* A run that broke off may report zeros, whatever it had used. */
	if (input || output) {
		s->input_tokens = clamp(s->settled_input + input);
		s->output_tokens = clamp(s->settled_output + output);
	}
	s->has_usage = true;
	s->settled_input = s->input_tokens;
	s->settled_output = s->output_tokens;
}

/* A closing event is often vaguer than the retries before it. */
static void note_failure(struct stream *s, long long status, const char *error)
{
	enum provider_failure failure =
		failure_classify(status > 0 && status < 600 ? (int)status : 0, error);
	int wait = failure_retry_after(error);

	if (failure != FAILURE_UNKNOWN || s->failure == FAILURE_NONE)
		s->failure = failure;
	if (wait)
		s->retry_after_s = wait;
}

void decode_retry(struct stream *s, long long status, const char *error, struct buf *readable)
{
	enum provider_failure earlier = s->failure;

	error = str_or(error, "error");
	note_failure(s, status, error);
	if (s->failure != earlier)
		s->retries_alike = 0;
	s->retries_ever++;
	s->retries += s->retries < INT_MAX;
	s->retries_alike += s->retries_alike < INT_MAX;
	KEEP(s->message, error);
	snprintf(s->tool, sizeof(s->tool), "retrying: %s", error);
	decode_show(readable, "[retrying] ", error);
}

void decode_success(struct stream *s)
{
	decode_progress(s);
	s->finished = true;
	s->tool[0] = '\0';
}

void decode_failure(struct stream *s, long long status, const char *error, struct buf *readable)
{
	note_failure(s, status, error);
	s->finished = s->failed = true;
	s->tool[0] = '\0';
	KEEP(s->message, str_or(error, "it gave no reason"));
	decode_show(readable, "[error] ", s->message);
}
