/* opencode's `run --format json`. */
#include "run/cooldown.h"
#include "run/decoder.h"

static void on_step_start(struct stream *s, const json_t *event, UNUSED struct buf *readable)
{
	KEEP(s->session_id, js_get(event, "sessionID"));
	decode_progress(s);
	s->step_used_tool = false;
}

static void on_text(struct stream *s, const json_t *event, struct buf *readable)
{
	decode_text(s, js_get(json_object_get(event, "part"), "text"), readable);
}

/* A tool is reported only once it has ended. */
static void on_tool_use(struct stream *s, const json_t *event, struct buf *readable)
{
	const json_t *part = json_object_get(event, "part");
	const json_t *input = json_object_get(json_object_get(part, "state"), "input");

	decode_tool(s, js_get(part, "tool"), decode_tool_detail(input), readable);
	decode_tool_ended(s, event, readable);
	s->step_used_tool = true;
}

/*
 * There is no closing event: the last step is the one at which the model stopped. Some providers
 * say "stop" after calling a tool too, and then it goes on. It also goes on after a summary,
 * and if an overflow forced that, no event need show it until the model answers again.
 */
static void on_step_finish(struct stream *s, const json_t *event, UNUSED struct buf *readable)
{
	const json_t *part = json_object_get(event, "part");
	const json_t *tokens = json_object_get(part, "tokens");

	if (decode_usage(s, js_get(part, "id"), decode_count(tokens, "input"),
			 decode_count(tokens, "output") + decode_count(tokens, "reasoning"))) {
		s->turns++;
		s->cost_usd += json_number_value(json_object_get(part, "cost"));
	}
	if (!str_equal(js_get(part, "reason"), "stop"))
		return;
	if (!s->step_used_tool && !s->summary_is_due)
		decode_success(s);
	s->summary_is_due = false;
}

static void on_error(struct stream *s, const json_t *event, struct buf *readable)
{
	const json_t *error = json_object_get(event, "error");
	const json_t *data = json_object_get(error, "data");
	const char *wait = js_get(json_object_get(data, "responseHeaders"), "retry-after");
	int seconds;

	KEEP(s->session_id, js_get(event, "sessionID"));
	/* One with a ref only points to the log, which may have told already. */
	if (s->failed && js_get(data, "ref"))
		return;
	decode_failure(s, js_get_int(data, "statusCode"),
		       str_or(js_get(data, "message"), js_get(error, "name")), readable);
	/* It goes on with a summary of the conversation. */
	s->summary_is_due = str_equal(js_get(error, "name"), "ContextOverflowError");
	s->finished = !s->summary_is_due;
	if (str_to_int(str_of(wait), &seconds))
		s->retry_after_s = seconds;
}

/*
 * Its retries show only under --print-logs, and with the provider's words but no status. A
 * subagent's are left out, because no event would show that it has recovered.
 */
static void on_diagnostic(struct stream *s, const char *line)
{
	const char *error = str_after(strstr(line, " error.error="), " error.error=");

	if (!s->finished && error && strstr(line, "message=\"stream error\"") &&
	    !strstr(line, " mode=subagent ") && failure_pauses(failure_classify(0, error)))
		decode_retry(s, 0, error, NULL);
	if (strstr(line, " message=failed ref=") && strstr(line, "ProviderModelNotFoundError"))
		decode_failure(s, 0,
			       "model not found; correct its name, or store its provider's key "
			       "with `opencode auth login`",
			       NULL);
}

const struct decoder OPENCODE_DECODER = {
	.format = "opencode-json",
	.handlers =
		(const struct handler[]){
			{"step_start", on_step_start},
			{"text", on_text},
			{"tool_use", on_tool_use},
			{"step_finish", on_step_finish},
			{"error", on_error},
			{0},
		},
	.marks = ARGV("sessionID"),
	.diagnostic = on_diagnostic,
};
