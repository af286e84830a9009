#include "mcp/result.h"

#include "base/text.h"

static void add_lines(struct buf *text, const char *lines)
{
	if (!lines || !*lines)
		return;
	if (text->len && text->ptr[text->len - 1] != '\n')
		buf_putc(text, '\n');
	buf_puts(text, lines);
}

static void add_printed(struct buf *text, const struct capture *capture)
{
	add_lines(text, capture->output);
	add_lines(text, capture->parts[REPLY_TEXT]);
	if (!text->len && !capture->code)
		buf_puts(text, "ok");
	if (capture->notes)
		add_lines(text, "[notes]");
	add_lines(text, capture->notes);
}

static void put_block(struct datum *content, struct str text)
{
	struct datum *block = push_object(content);

	put_text(block, "type", "text");
	put_bytes(block, "text", text);
}

static const char *failure_name(int code)
{
	if (code == ERR_USAGE)
		return "usage error";
	return code == ERR_NOT_FOUND ? "not found" : "failed";
}

/* Some clients show a model only this, so it has all that the text has. */
static const char *structure(struct arena *a, const struct capture *capture, struct datum *ending)
{
	const char *result = capture->parts[REPLY_JSON];

	put_text(ending, "output", capture->output);
	put_text(ending, "notes", capture->notes);
	return result ? wire_with(a, datum_json(a, ending), "result", result)
		      : datum_json(a, ending);
}

static const char *describe(struct arena *a, const struct capture *capture, bool is_structured)
{
	const char *reason = text_inert(
		a, str_of(str_or(capture->parts[REPLY_ERROR], "the command gave no reason")),
		TEXT_MANY_LINES);
	bool is_error = capture->code && capture->code != ERR_REFUSED;
	struct datum *result = datum_object(a);
	struct datum *content = put_array(result, "content");
	struct datum *ending = datum_object(a);
	struct buf text = {a};

	if (is_error) {
		buf_printf(&text, "%s: %s", failure_name(capture->code), reason);
		put_text(ending, "error", buf_text(&text));
	} else if (capture->code) {
		struct datum *refusal = put_object(ending, "refused");

		put_text(refusal, "reason", reason);
		put_text(refusal, "next", capture_prompt(a, "refusal_next"));
		put_block(content, str_of(datum_json(a, ending)));
	}
	add_printed(&text, capture);
	if (text.len)
		put_block(content, buf_str(&text));
	put_bool(result, "isError", is_error);
	return is_structured ? wire_with(a, datum_json(a, result), "structuredContent",
					 structure(a, capture, ending))
			     : datum_json(a, result);
}

const char *result_of_command(struct arena *a, const struct asker *to,
			      const struct capture *capture, bool is_structured)
{
	const char *line = wire_result(a, to, describe(a, capture, is_structured));
	struct err e;

	if (strlen(line) <= CAPTURE_REPLY_BYTES)
		return line;
	err_set(&e, ERR_FAILED, RESULT_TOO_LARGE, CAPTURE_REPLY_BYTES >> 20);
	return result_of_error(a, to, &e);
}

const char *result_of_error(struct arena *a, const struct asker *to, const struct err *e)
{
	const struct capture failure = {(int)e->kind, .parts[REPLY_ERROR] = e->text};

	return wire_result(a, to, describe(a, &failure, to->revision >= REVISION_STRUCTURED));
}
