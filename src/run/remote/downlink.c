#include "run/remote/downlink.h"

#include <limits.h>
#include <signal.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/fs.h"
#include "base/text.h"
#include "run/remote/tether.h"

enum {
	ROOM_BYTES = 2 * WIRE_PIECE_BYTES,
	TETHER_PATIENCE_MS = 10 * 1000,
};

static void free_traffic(struct downlink *l)
{
	arena_free(&l->traffic);
	l->received = l->sending = l->queued = (struct buf){&l->traffic};
	l->unread = l->proc.input = (struct str){0};
}

void downlink_init(struct downlink *l)
{
	*l = (struct downlink){{.pidfd = -1, .in = -1, .out = {-1, -1}}, .said = {&l->memory}};
	free_traffic(l);
}

bool downlink_start(struct downlink *l, const struct placement *p, struct err *e)
{
	auto_arena struct arena scratch = {0};
	const struct proc_spec spec = {
		.argv = tether_argv(&scratch, &p->argv).items,
		.env = p->env.items ? p->env.items : (const char *const[]){NULL},
		.keep_stdin = true,
	};

	return proc_start(&spec, &l->proc, e);
}

void downlink_send(void *downlink, const struct wire_message *m)
{
	struct downlink *l = downlink;

	if (l->proc.in >= 0)
		wire_encode(&l->queued, m);
}

bool downlink_has_room(const struct downlink *l)
{
	return l->queued.len < ROOM_BYTES;
}

static void on_output(void *context, enum proc_stream stream, struct str bytes)
{
	struct downlink *l = context;

	if (stream == PROC_STDERR) {
		buf_add(&l->said, bytes);
		buf_keep_last(&l->said, MIN(l->said.len, DOWNLINK_SAID_BYTES));
		return;
	}
	buf_keep_last(&l->received, l->unread.len);
	buf_add(&l->received, bytes);
	l->unread = buf_str(&l->received);
	l->heard_ms = clock_steady_ms();
}

static int ms_until(int64_t until_ms)
{
	return (int)MAX(0, MIN(until_ms - clock_steady_ms(), INT_MAX));
}

void downlink_wait(struct downlink *l, struct pollfd *watches, size_t count, int64_t until_ms)
{
	if (!l->unread.len && !l->queued.len && !l->proc.input.len)
		free_traffic(l);
	if (l->shed_due)
		arenas_shed();
	l->shed_due = false;
	/* Two buffers, since the one that is being written must not move. */
	if (!l->proc.input.len || l->proc.in < 0) {
		struct buf sent = l->sending;

		l->sending = l->queued;
		l->queued = sent;
		buf_clear(&l->queued);
		l->proc.input = buf_str(&l->sending);
	}
	proc_pump(&l->proc, on_output, l, watches, count, ms_until(until_ms));
}

const char *downlink_last_words(struct arena *a, const struct downlink *l)
{
	return text_excerpt(a, str_trim(buf_str(&l->said)), DOWNLINK_SAID_BYTES);
}

const char *downlink_ending(struct arena *a, const struct downlink *l)
{
	const char *said = downlink_last_words(a, l);

	return str_format(a, "exit %d%s%s", proc_exit_code(l->proc.status), *said ? ": " : "",
			  said);
}

static void discard(UNUSED void *context, UNUSED enum proc_stream stream, UNUSED struct str bytes)
{
}

static void await_end(struct downlink *l, int patience_ms)
{
	int64_t deadline = clock_steady_ms() + patience_ms;

	while (l->proc.pid && ms_until(deadline))
		proc_pump(&l->proc, discard, NULL, NULL, 0, ms_until(deadline));
}

void downlink_close(struct downlink *l, int patience_ms)
{
	fd_close(&l->proc.in);
	await_end(l, patience_ms);
	if (l->proc.pid)
		kill(l->proc.pid, SIGTERM); /* the id cannot be reused until we reap it */
	await_end(l, TETHER_PATIENCE_MS);
	proc_abandon(&l->proc);
	free_traffic(l);
	arena_free(&l->memory);
	downlink_init(l);
}
