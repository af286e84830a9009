#include "run/control.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/id.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/socket.h"
#include "run/supervisor.h"

struct stop_request {
	char run[ULID_LENGTH + 1]; /* the slot may have passed to another by the time it is sent */
	int grace_ms;
	char reason[256];
};

static const char *socket_in(struct arena *a, const char *slot)
{
	return path_join(a, slot, "control.sock");
}

static bool watch(const struct control *c, int fd, uint32_t flags)
{
	struct epoll_event event = {EPOLLIN | flags, {.fd = fd}};

	return epoll_ctl(c->events, EPOLL_CTL_ADD, fd, &event) == 0;
}

bool control_open(const struct runner *runner, const char *run, struct control *c, struct err *e)
{
	struct arena *a = runner->ws->arena;

	*c = (struct control){a, run, socket_in(a, runner->slot.checkout.dir)};
	c->ends_with_call = runner->ends_with_call;
	unlink(c->path);
	c->events = epoll_create1(EPOLL_CLOEXEC);
	c->socket = socket_serve(a, c->path, SOCK_DGRAM);
	return (c->socket >= 0 && watch(c, c->socket, 0) &&
		(!runner->parent || watch(c, runner->parent_lifeline, EPOLLONESHOT))) ||
	       err_errno(e, "cannot serve %s", c->path);
}

static void on_event(void *context)
{
	struct control *c = context;
	struct stop_request request;
	struct epoll_event event;

	if (epoll_wait(c->events, &event, 1, 0) != 1)
		return;
	if (event.data.fd != c->socket) {
		supervisor_stop(c->supervisor, STOP_KILLED,
				c->ends_with_call ? "was ended with the call that spawned it"
						  : "was ended with the run that spawned it");
		return;
	}
	if (recv(c->socket, &request, sizeof(request), MSG_DONTWAIT) != sizeof(request) ||
	    strncmp(request.run, c->run, sizeof(request.run)) != 0)
		return;
	*c->grace_ms = request.grace_ms;
	supervisor_stop(c->supervisor, STOP_KILLED,
			str_format(c->arena, "%.*s", (int)sizeof(request.reason), request.reason));
}

void control_serve(struct control *c, struct supervisor *s, int *grace_ms)
{
	c->supervisor = s;
	c->grace_ms = grace_ms;
	supervisor_watch(s, c->events, on_event, c);
}

bool control_sleep(const struct control *c, int64_t ms)
{
	return interrupt_sleep(ms, c && c->arena ? c->events : -1);
}

void control_close(struct control *c)
{
	if (!c->arena)
		return;
	unlink(c->path);
	fd_close(&c->socket);
	fd_close(&c->events);
	c->arena = NULL;
}

bool control_ask_to_stop(const struct workspace *ws, const struct lease *lease, int grace_s,
			 const char *reason, struct err *e)
{
	auto_close int fd =
		socket_connect(ws->arena, socket_in(ws->arena, lease->slot), SOCK_DGRAM);
	struct stop_request request = {.grace_ms = MIN(grace_s, INT_MAX / 1000) * 1000};

	snprintf(request.run, sizeof(request.run), "%s", lease->run);
	snprintf(request.reason, sizeof(request.reason), "%s", reason);
	/* A full queue already holds such requests. */
	if ((fd >= 0 && send(fd, &request, sizeof(request), MSG_DONTWAIT) >= 0) ||
	    errno == EAGAIN || errno == ENOENT || errno == ECONNREFUSED)
		return true;
	return err_errno(e, "cannot reach the supervisor of run %s", lease->run);
}
