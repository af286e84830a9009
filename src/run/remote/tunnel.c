#include "run/remote/tunnel.h"

#include <errno.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/socket.h"

/* Shaped like a token, so that the broker redacts or refuses it as it would the secret itself. */
#define STAND_IN TOKEN_PREFIX "000000000000000000000000000000000000"
_Static_assert(sizeof(STAND_IN) - 1 == TOKEN_LENGTH, "a token's length");

enum {
	HELD_MAX_BYTES = 32 * 1024 * 1024 /* for all the calls that are slow to read */
};

static bool watch(const struct tunnel *t, int operation, int fd, uint32_t events, void *call)
{
	return epoll_ctl(t->events, operation, fd, &(struct epoll_event){events, {call}}) == 0;
}

bool tunnel_open(struct tunnel *t, struct wire_sink sink, struct err *e)
{
	*t = (struct tunnel){sink, .events = epoll_create1(EPOLL_CLOEXEC), .listener = -1};
	return t->events >= 0 || err_errno(e, "cannot relay calls to the broker");
}

bool tunnel_listen(struct tunnel *t, const char *socket_path, struct login *login, struct err *e)
{
	auto_arena struct arena scratch = {0};

	t->login = login;
	t->listener = socket_serve(&scratch, socket_path, SOCK_STREAM);
	return (t->listener >= 0 && watch(t, EPOLL_CTL_ADD, t->listener, EPOLLIN, NULL)) ||
	       err_errno(e, "cannot serve %s", socket_path);
}

static struct tunnel_call *find(struct tunnel *t, int64_t id)
{
	for (size_t i = 0; i < TUNNEL_MAX_CALLS; i++)
		if (t->calls[i].id == id)
			return &t->calls[i];
	return NULL;
}

static void tell(const struct tunnel *t, enum message_type type, int64_t id)
{
	t->sink.send(t->sink.context, &(struct wire_message){type, .number = id});
}

/* Closing would not take it out of the set while a forked process shares it. */
static void drop(struct tunnel *t, struct tunnel_call *call)
{
	watch(t, EPOLL_CTL_DEL, call->fd, 0, NULL);
	fd_close(&call->fd);
	arena_free(&call->memory);
	call->id = 0;
	if (t->listener >= 0)
		watch(t, EPOLL_CTL_MOD, t->listener, EPOLLIN, NULL);
}

static void hang_up(struct tunnel *t, struct tunnel_call *call)
{
	tell(t, MESSAGE_CALL_CLOSE, call->id);
	drop(t, call);
}

static void begin(struct tunnel *t, struct tunnel_call *call, int64_t id, int fd)
{
	*call = (struct tunnel_call){id, fd, {0}, {&call->memory}, {&call->memory}};
	if (fd < 0 || !watch(t, EPOLL_CTL_ADD, fd, EPOLLIN, call))
		hang_up(t, call);
}

void tunnel_connect(struct tunnel *t, int64_t id, const char *socket_path)
{
	auto_arena struct arena scratch = {0};
	struct tunnel_call *call = find(t, 0);

	if (call && socket_path && !find(t, id))
		begin(t, call, id,
		      socket_connect(&scratch, socket_path, SOCK_STREAM | SOCK_NONBLOCK));
	else
		tell(t, MESSAGE_CALL_CLOSE, id);
}

/* Past the limit, callers wait their turn, as they do at the broker itself. */
static void accept_call(struct tunnel *t)
{
	struct tunnel_call *call = find(t, 0);
	int fd = call ? accept4(t->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK) : -1;

	if (!call)
		watch(t, EPOLL_CTL_MOD, t->listener, 0, NULL);
	if (fd < 0)
		return;
	tell(t, MESSAGE_CALL_OPEN, ++t->last_id);
	begin(t, call, t->last_id, fd);
}

static void write_some(struct tunnel *t, struct tunnel_call *call)
{
	struct str left = str_slice(buf_str(&call->unwritten), call->written, call->unwritten.len);
	ssize_t sent = left.len ? send(call->fd, left.ptr, left.len, MSG_NOSIGNAL) : 0;

	/* After any other error it reads no more, but what it wrote may still be there. */
	if (sent >= 0 ? (size_t)sent < left.len : errno == EAGAIN) {
		call->written += sent > 0 ? (size_t)sent : 0;
		watch(t, EPOLL_CTL_MOD, call->fd, EPOLLIN | EPOLLOUT, call);
	} else if (call->closing) {
		drop(t, call);
	} else {
		buf_clear(&call->unwritten);
		call->written = 0;
		watch(t, EPOLL_CTL_MOD, call->fd, EPOLLIN, call);
	}
}

static size_t held_bytes(const struct tunnel *t)
{
	size_t held = 0;

	for (size_t i = 0; i < TUNNEL_MAX_CALLS; i++)
		held += t->calls[i].id ? t->calls[i].unwritten.cap : 0;
	return held;
}

void tunnel_deliver(struct tunnel *t, const struct wire_message *m)
{
	struct tunnel_call *call = m->number ? find(t, m->number) : NULL;

	if (!call)
		return;
	call->closing |= m->type == MESSAGE_CALL_CLOSE;
	buf_add(&call->unwritten, m->bytes);
	if (held_bytes(t) > HELD_MAX_BYTES)
		hang_up(t, call);
	else
		write_some(t, call);
}

static void pass_on(const struct tunnel *t, const struct tunnel_call *call, struct str bytes)
{
	wire_send_pieces(t->sink, (struct wire_message){MESSAGE_CALL_DATA, .bytes = bytes,
							.number = call->id});
}

/* Frame by frame, so that no secret lies across two pieces. */
static bool pass_on_redacted(const struct tunnel *t, struct tunnel_call *call, struct str bytes)
{
	auto_arena struct arena scratch = {0};
	struct buf redacted = {&scratch};
	enum frame_status status;
	struct str body;
	int type;

	buf_add(&call->read, bytes);
	login_catch_up(t->login);

	struct str rest = buf_str(&call->read);
	while ((status = frame_take(&rest, FRAME_MAX_BYTES, &type, &body)) == FRAME_WHOLE)
		frame_add(&redacted, type,
			  secrets_replace(&scratch, &t->login->vault->secrets, MATCH_PIECES, body,
					  STAND_IN));
	buf_keep_last(&call->read, rest.len);
	pass_on(t, call, buf_str(&redacted));
	return status != FRAME_BAD;
}

static void read_some(struct tunnel *t, struct tunnel_call *call)
{
	char bytes[WIRE_PIECE_BYTES];
	ssize_t got = read(call->fd, bytes, sizeof(bytes));

	if (got < 0 && errno == EAGAIN)
		return;
	if (got > 0 && !t->login)
		pass_on(t, call, (struct str){bytes, (size_t)got});
	else if (got <= 0 || !pass_on_redacted(t, call, (struct str){bytes, (size_t)got}))
		hang_up(t, call);
}

void tunnel_serve(void *tunnel)
{
	struct tunnel *t = tunnel;
	struct epoll_event event;

	if (epoll_wait(t->events, &event, 1, 0) != 1)
		return;
	if (!event.data.ptr)
		accept_call(t);
	else if (event.events == EPOLLOUT)
		write_some(t, event.data.ptr);
	else
		read_some(t, event.data.ptr);
}

void tunnel_close(struct tunnel *t)
{
	fd_close(&t->listener);
	for (size_t i = 0; i < TUNNEL_MAX_CALLS; i++)
		if (t->calls[i].id)
			drop(t, &t->calls[i]);
	fd_close(&t->events);
}
