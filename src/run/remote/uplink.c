#include "run/remote/uplink.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/fs.h"
#include "base/interrupt.h"

enum {
	FIRST_SILENCE_MS = 5 * 60 * 1000, /* until the order says how long */
	FIRST_BEAT_MS = 1000,
	NOTE_MAX_BYTES = 4096,
};

static void give_up(void)
{
	kill(getpid(), SIGTERM);
}

static bool write_in_time(const struct uplink *u, struct str bytes)
{
	while (bytes.len) {
		ssize_t written = write(STDOUT_FILENO, bytes.ptr, bytes.len);

		if (written >= 0)
			bytes = str_slice(bytes, (size_t)written, bytes.len);
		else if (errno != EAGAIN || !poll(&(struct pollfd){STDOUT_FILENO, POLLOUT}, 1,
						  (int)MIN(u->silence_ms, INT_MAX)))
			return false;
	}
	return true;
}

void uplink_send(void *uplink, const struct wire_message *m)
{
	auto_arena struct arena scratch = {0};
	struct buf encoded = {&scratch};
	struct uplink *u = uplink;

	wire_encode(&encoded, m);
	pthread_mutex_lock(&u->sending);
	if (!u->gone && !write_in_time(u, buf_str(&encoded))) {
		u->gone = true;
		give_up();
	}
	pthread_mutex_unlock(&u->sending);
}

static void send_text(struct uplink *u, enum message_type type, const char *text, bool flag)
{
	auto_arena struct arena scratch = {0};
	struct str said = str_of(text);

	if (u->secrets)
		said = secrets_redact(&scratch, u->secrets, said);
	said.len = MIN(said.len, NOTE_MAX_BYTES);
	uplink_send(u, &(struct wire_message){type, .text = str_dup(&scratch, said), .flag = flag});
}

static void send_note(struct reporter *self, enum report_level level, const char *text)
{
	send_text((struct uplink *)self, MESSAGE_NOTE, text, level == REPORT_WARNING);
}

void uplink_send_error(struct uplink *u, const struct err *e)
{
	send_text(u, MESSAGE_FAILED, e->text, e->kind == ERR_REFUSED);
}

bool uplink_open(struct uplink *u, struct err *e)
{
	*u = (struct uplink){{send_note},
			     .received = {&u->memory},
			     .heard_ms = clock_steady_ms(),
			     .silence_ms = FIRST_SILENCE_MS,
			     .minding = PTHREAD_MUTEX_INITIALIZER,
			     .sending = PTHREAD_MUTEX_INITIALIZER,
			     .quit = -1};
	return interrupt_defer(e) &&
	       ((fcntl(STDOUT_FILENO, F_SETFL, fcntl(STDOUT_FILENO, F_GETFL) | O_NONBLOCK) == 0 &&
		 write_in_time(u, str_of(WIRE_GREETING))) ||
		err_errno(e, "cannot write to the coordinator"));
}

static void send_beat(struct uplink *u)
{
	auto_arena struct arena scratch = {0};
	const struct process_table table = process_table_read(&scratch, true);

	uplink_send(u, &(struct wire_message){MESSAGE_BEAT, .flag = table.has_gpu,
					      .used = footprint_below(&table, getpid())});
}

void uplink_mind(struct uplink *u, bool minded)
{
	pthread_mutex_lock(&u->minding);
	u->minded = minded;
	u->heard_ms = clock_steady_ms();
	pthread_mutex_unlock(&u->minding);
}

/* A coordinator whose machine or network has gone closes nothing. */
static void listen_for_beats(struct uplink *u)
{
	pthread_mutex_lock(&u->minding);
	if (u->minded && poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, 0) > 0) {
		uplink_fill(u);
	} else if (u->minded && clock_steady_ms() - u->heard_ms >= u->silence_ms) {
		u->minded = false;
		give_up();
	}
	pthread_mutex_unlock(&u->minding);
}

static void *pulse(void *uplink)
{
	struct uplink *u = uplink;
	struct pollfd ends[] = {{STDIN_FILENO, POLLRDHUP}, {u->quit, POLLIN}};
	const int interval = wire_beat_ms(u->silence_ms);

	for (int wait = MIN(interval, FIRST_BEAT_MS); poll(ends, COUNT_OF(ends), wait) <= 0;
	     wait = interval) {
		send_beat(u);
		listen_for_beats(u);
	}
	if (!ends[1].revents)
		give_up();
	return NULL;
}

bool uplink_start_pulse(struct uplink *u, int64_t silence_ms, struct err *e)
{
	u->silence_ms = silence_ms;
	u->quit = eventfd(0, EFD_CLOEXEC);
	if (u->quit >= 0)
		errno = pthread_create(&u->pulse, NULL, pulse, u);
	if (u->quit >= 0 && !errno)
		return true;
	err_format_errno(e, "cannot start a thread");
	fd_close(&u->quit);
	return false;
}

void uplink_fill(struct uplink *u)
{
	char bytes[WIRE_PIECE_BYTES];
	ssize_t got = read(STDIN_FILENO, bytes, sizeof(bytes));

	if (got > 0) {
		buf_keep_last(&u->received, u->received.len - u->taken);
		buf_add(&u->received, (struct str){bytes, (size_t)got});
		u->taken = 0;
		u->heard_ms = clock_steady_ms();
	} else if (got == 0 || errno != EAGAIN) {
		u->ended = true;
		give_up();
	}
}

bool uplink_take(struct uplink *u, struct arena *a, struct wire_message *m)
{
	struct str rest = str_slice(buf_str(&u->received), u->taken, u->received.len);
	struct err garbled;
	enum frame_status status = wire_take(a, &rest, m, &garbled);

	u->taken = status == FRAME_BAD ? u->received.len : u->received.len - rest.len;
	if (status == FRAME_BAD)
		give_up();
	return status == FRAME_WHOLE;
}

static bool await_bytes(struct uplink *u, struct err *e)
{
	struct pollfd fds[] = {{STDIN_FILENO, POLLIN}, {interrupt_fd(), POLLIN}};

	if (!poll(fds, COUNT_OF(fds), (int)MIN(u->silence_ms, INT_MAX)))
		give_up();
	if (!fds[0].revents || fds[1].revents)
		return err_set(e, ERR_INTERRUPTED, "interrupted");
	uplink_fill(u);
	return true;
}

bool uplink_receive(struct uplink *u, enum message_type type,
		    bool (*keep)(void *context, struct str piece, struct err *e), void *context,
		    struct err *e)
{
	for (;;) {
		auto_arena struct arena scratch = {0};
		struct wire_message m;

		if (!uplink_take(u, &scratch, &m)) {
			if (!await_bytes(u, e))
				return false;
		} else if (m.type == type && !m.bytes.len) {
			return true;
		} else if (m.type == type && !keep(context, m.bytes, e)) {
			return false;
		}
	}
}

void uplink_close(struct uplink *u)
{
	if (u->quit >= 0 && eventfd_write(u->quit, 1) == 0)
		pthread_join(u->pulse, NULL);
	fd_close(&u->quit);
	arena_free(&u->memory);
}
