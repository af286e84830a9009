#include "mcp/outbox.h"

#include <errno.h>
#include <unistd.h>

#include "base/fs.h"

struct batch {
	struct arena arena; /* holds the batch itself too */
	struct buf responses;
	int holders;
};

void outbox_send(struct outbox *outbox, struct batch *batch, struct str message)
{
	auto_arena struct arena scratch = {0};
	struct buf line = {&scratch};

	if (batch) {
		buf_putc(&batch->responses, batch->responses.len ? ',' : '[');
		buf_add(&batch->responses, message);
		return;
	}
	buf_add(&line, message);
	buf_putc(&line, '\n');
	if (!outbox->error && !fd_write_all(STDOUT_FILENO, buf_str(&line)))
		outbox->error = errno;
}

struct batch *batch_open(void)
{
	struct arena arena = {0};
	struct batch *batch = arena_new(&arena, struct batch);

	*batch = (struct batch){arena, {&batch->arena}, 1};
	return batch;
}

struct batch *batch_hold(struct batch *batch)
{
	if (batch)
		batch->holders++;
	return batch;
}

void batch_release(struct outbox *outbox, struct batch *batch)
{
	if (!batch || --batch->holders)
		return;
	if (batch->responses.len) {
		buf_putc(&batch->responses, ']');
		outbox_send(outbox, NULL, buf_str(&batch->responses));
	}

	struct arena arena = batch->arena;
	arena_free(&arena);
}
