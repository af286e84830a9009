#include "mcp/input.h"

#include "mcp/message.h"

static void keep_last_piece(void *line, struct str piece)
{
	buf_clear(line);
	buf_add(line, piece);
}

static void add_to_line(struct input *input, struct str bytes)
{
	input->line.arena = &input->arena;
	if (!input->abridger.sink && input->line.len + bytes.len > MESSAGE_MAX_BYTES) {
		struct str so_far = buf_str(&input->line);

		input->line = (struct buf){&input->arena};
		input->abridger = (struct lines){{&input->arena}, keep_last_piece, &input->line};
		lines_add(&input->abridger, so_far);
	}
	if (input->abridger.sink)
		lines_add(&input->abridger, bytes);
	else
		buf_add(&input->line, bytes);
}

void input_end_line(struct input *input)
{
	bool abridged = input->abridger.sink != NULL;

	if (abridged)
		lines_end(&input->abridger);
	input->sink(input->context, buf_str(&input->line), abridged);
	arena_free(&input->arena);
	*input = (struct input){input->sink, input->context};
}

void input_add(struct input *input, struct str bytes)
{
	for (const char *end; (end = memchr(bytes.ptr, '\n', bytes.len));) {
		size_t len = (size_t)(end - bytes.ptr);

		add_to_line(input, str_slice(bytes, 0, len));
		input_end_line(input);
		bytes = str_slice(bytes, len + 1, bytes.len);
	}
	if (bytes.len)
		add_to_line(input, bytes);
}
