#include "run/stream.h"

#include "run/decoder.h"

enum {
	BYTES_PER_TOKEN = 4
};

/* Those with marks come first, since several vendors have a `result` or an `error`. */
static const struct decoder *const DECODERS[] = {
	&OPENCODE_DECODER, &COPILOT_DECODER, &GEMINI_DECODER, &CODEX_DECODER, &CLAUDE_DECODER,
};

const struct decoder *stream_decoder(const char *usage_format)
{
	for (size_t i = 0; i < COUNT_OF(DECODERS); i++)
		if (str_equal(DECODERS[i]->format, usage_format))
			return DECODERS[i];
	return NULL;
}

static const struct handler *handler_for(const struct decoder *decoder, const char *type)
{
	for (const struct handler *handler = decoder->handlers; handler->type; handler++)
		if (str_equal(handler->type, type))
			return handler;
	return NULL;
}

static bool recognizes(const struct decoder *decoder, const json_t *event, const char *type)
{
	for (const char *const *mark = decoder->marks; mark && *mark; mark++)
		if (json_object_get(event, *mark))
			return !decoder->marks_are_shared || handler_for(decoder, type);
	return !decoder->marks && handler_for(decoder, type);
}

bool stream_decode(struct stream *s, struct str line, struct buf *readable)
{
	json_auto_t *event = js_parse_object(line);
	const struct decoder *decoder = s->decoder;
	const char *type = js_get(event, "type");

	for (size_t i = 0; type && !decoder && i < COUNT_OF(DECODERS); i++)
		if (recognizes(DECODERS[i], event, type))
			decoder = DECODERS[i];
	if (!type || !decoder)
		return false;

	const struct handler *handler = handler_for(decoder, type);
	if (handler && handler->decode)
		handler->decode(s, event, readable);
	return true;
}

void stream_estimate(struct stream *s)
{
	if (s->has_usage || !s->written)
		return;
	s->has_usage = s->estimated = true;
	s->output_tokens = (long long)((s->written + BYTES_PER_TOKEN - 1) / BYTES_PER_TOKEN);
}
