/* What an agent prints, through every decoder, in pieces whose size the first byte picks. */
#include <sys/param.h>

#include "base/lines.h"
#include "fuzz.h"
#include "run/adapter.h"
#include "run/decoder.h"

struct reader {
	struct stream stream;
	struct buf readable;
};

static void decode(void *context, struct str line)
{
	struct reader *r = context;
	const struct decoder *decoder = r->stream.decoder;

	if (stream_decode(&r->stream, line, &r->readable) || !decoder || !decoder->diagnostic)
		return;
	decoder->diagnostic(&r->stream, str_dup(r->readable.arena, line));
}

static void read_with(struct arena *a, const struct decoder *decoder, struct str input)
{
	struct reader r = {{decoder}, {a}};
	struct lines lines = {{a}, decode, &r};
	size_t piece = 1 + (unsigned char)input.ptr[0];

	for (size_t at = 0; at < input.len; at += piece)
		lines_add(&lines, str_slice(input, at, MIN(at + piece, input.len)));
	lines_end(&lines);
	stream_estimate(&r.stream);
	assert(r.stream.input_tokens >= 0 && r.stream.output_tokens >= 0 && r.stream.cost_usd >= 0);
	assert(r.stream.retry_after_s >= 0);
}

void fuzz(struct arena *a, struct str input)
{
	read_with(a, NULL, input);
	for (const char *const *format = usage_format_names; *format; format++)
		read_with(a, stream_decoder(*format), input);
}
