#include "mcp/calls.h"

#include <sys/socket.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "base/frame.h"
#include "base/fs.h"
#include "mcp/result.h"

enum {
	QUICK_HEAD_START_MS = 500,
	SLOW_HEAD_START_MS = 50,
	DRAIN_MS = 5000,
};

static struct tool_call *find(struct calls *calls, const char *id)
{
	for (size_t i = 0; i < calls->len; i++)
		if (!calls->items[i].cancelled && str_equal(calls->items[i].asker.id, id))
			return &calls->items[i];
	return NULL;
}

bool calls_include(struct calls *calls, const char *id)
{
	return find(calls, id) != NULL;
}

/* It keeps its place until its keeper has gone, so that cancelling is no way past the limit. */
static void cancel(struct tool_call *call)
{
	call->cancelled = true;
	shutdown(call->socket, SHUT_WR);
}

void calls_cancel(struct calls *calls, const char *id)
{
	struct tool_call *call = find(calls, id);

	if (call)
		cancel(call);
}

static void fail(struct calls *calls, const struct tool_call *call, const char *cause)
{
	auto_arena struct arena scratch = {0};
	struct err e;

	if (call->cancelled)
		return;
	err_set(&e, ERR_FAILED, "%s; check whether the call took effect", cause);
	outbox_send(&calls->outbox, call->batch,
		    str_of(result_of_error(&scratch, &call->asker, &e)));
}

static void forget(struct calls *calls, struct tool_call *call)
{
	const struct tool_call *end = &calls->items[calls->len--];

	batch_release(&calls->outbox, call->batch);
	fd_close(&call->socket);
	arena_free(&call->arena);
	memmove(call, call + 1, (size_t)(end - call - 1) * sizeof(*call));
}

static void hear(struct calls *calls, struct tool_call *call)
{
	auto_arena struct arena scratch = {0};
	struct str message;
	int type;

	if (!frame_receive(&scratch, call->socket, &type, &message)) {
		type = KEEPER_RESPONSE;
		fail(calls, call, "its process was killed");
	} else if (!call->cancelled) {
		outbox_send(&calls->outbox, type == KEEPER_RESPONSE ? call->batch : NULL, message);
	}
	if (type == KEEPER_RESPONSE)
		forget(calls, call);
}

bool calls_pump(struct calls *calls, int fd, int timeout_ms)
{
	struct pollfd watches[CALLS_MAX + 1];
	size_t count = calls->len;

	for (size_t i = 0; i < count; i++)
		watches[i] = (struct pollfd){calls->items[i].socket, POLLIN};
	watches[count] = (struct pollfd){fd, POLLIN};
	poll(watches, count + 1, timeout_ms);
	/* From the last, since one that ends moves those after it. */
	for (size_t i = count; i--;)
		if (watches[i].revents)
			hear(calls, &calls->items[i]);
	while (waitpid(-1, NULL, WNOHANG) > 0)
		continue;
	return watches[count].revents != 0;
}

static int64_t head_start_left_ms(const struct calls *calls)
{
	return calls->len ? calls->items[calls->len - 1].alone_until_ms - clock_steady_ms() : 0;
}

bool calls_start(struct calls *calls, const struct asker *asker, struct batch *batch,
		 const struct tool_line *line, struct err *e)
{
	struct tool_call call = {.asker.revision = asker->revision, .is_quick = line->is_quick};

	for (int64_t left; (left = head_start_left_ms(calls)) > 0;)
		calls_pump(calls, -1, (int)left);
	if (calls->len == CALLS_MAX)
		return err_set(
			e, ERR_FAILED,
			"%d calls are in flight, which is the limit; wait for one, or cancel it",
			CALLS_MAX);
	if (!keeper_start(asker, line, &call.socket, e))
		return false;
	call.asker.id = str_dup(&call.arena, str_of(asker->id));
	call.batch = batch_hold(batch);
	call.alone_until_ms =
		clock_steady_ms() + (line->is_quick ? QUICK_HEAD_START_MS : SLOW_HEAD_START_MS);
	calls->items[calls->len++] = call;
	return true;
}

void calls_drain(struct calls *calls)
{
	int64_t deadline = clock_steady_ms() + DRAIN_MS;

	for (int64_t left;
	     calls->len && !calls->outbox.error && (left = deadline - clock_steady_ms()) > 0;)
		calls_pump(calls, -1, (int)left);
	for (size_t i = 0; i < calls->len; i++) {
		if (calls->items[i].is_quick && !calls->outbox.error)
			continue;
		fail(calls, &calls->items[i],
		     "the server's input was closed before the call ended");
		cancel(&calls->items[i]);
	}
	while (calls->len)
		calls_pump(calls, -1, -1);
}
