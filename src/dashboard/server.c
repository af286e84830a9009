#include "dashboard/server.h"

#include <errno.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/fs.h"
#include "base/interrupt.h"
#include "dashboard/api.h"
#include "dashboard/reply.h"

enum {
	IDLE_CONNECTION_S = 10,
	/* A waiting request is not told that its page has gone, so each is answered in the end. */
	PATIENCE_MS = 20 * 1000,
};

/* What libmicrohttpd remembers for a request, between the calls that it makes for it. */
static char has_headers, has_waited;

static const char *parameter(void *connection, const char *name)
{
	return MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, name);
}

static void hold(struct server *server, struct MHD_Connection *connection)
{
	if (!server->waiting_count)
		server->patience_ends_ms = clock_steady_ms() + PATIENCE_MS;
	server->waiting[server->waiting_count++] = connection;
	MHD_suspend_connection(connection);
}

static void release_all(struct server *server)
{
	while (server->waiting_count)
		MHD_resume_connection(server->waiting[--server->waiting_count]);
}

/* With ?after=<number>, waits while that is the number of the newest picture. */
static enum MHD_Result answer_state(struct server *server, struct MHD_Connection *connection,
				    void **progress)
{
	struct feed *feed = server->feed;
	int seen;

	if (*progress == &has_waited)
		return reply_json(connection, feed->json, &feed->error);
	if (!str_to_int(str_of(parameter(connection, "after")), &seen)) {
		if (feed_retake(feed))
			release_all(server);
	} else if (seen == feed->number) {
		*progress = &has_waited;
		hold(server, connection);
		return MHD_YES;
	}
	return reply_json(connection, feed->json, &feed->error);
}

static enum MHD_Result answer_api(const struct server *server, struct MHD_Connection *connection,
				  const char *name)
{
	auto_arena struct arena a = {0};
	const struct parameters given = {parameter, connection};
	struct datum *result = datum_object(&a);
	struct err e;
	bool ok = api_call(&a, server->feed->camera.ws->root, name, &given, result, &e);

	return reply_json(connection, ok ? datum_json(&a, result) : NULL, &e);
}

/* The one place that a ticket is ever written. */
static bool announce(struct server *server)
{
	auto_arena struct arena a = {0};
	struct datum *result = datum_object(&a);
	const char *url = str_format(&a, "http://127.0.0.1:%d/%s/", server->port,
				     guard_ticket(&server->guard));

	put_text(result, "url", url);
	put_int(result, "port", server->port);
	if (server->prints_json)
		datum_print(result, stdout);
	else /* A terminal makes no link of it without the scheme: see guard.h. */
		puts(isatty(STDOUT_FILENO) ? str_after(url, "http://") : url);
	return fflush(stdout) == 0;
}

static enum MHD_Result answer_keyless(struct server *server, struct MHD_Connection *connection,
				      enum admission admission, const char *path)
{
	if (admission == ADMIT_NOBODY)
		return reply_refusal(
			connection, MHD_HTTP_FORBIDDEN,
			"Open the whole address that `dacli dashboard` printed last.\n");
	if (admission == ADMIT_SPENT)
		return reply_refusal(
			connection, MHD_HTTP_FORBIDDEN,
			"This address was opened before, and whoever did so is now shut out.\n"
			"Paste the one that `dacli dashboard` printed last.\n");
	report_step(server->feed->camera.ws->report, "opened; to open it again, use this address:");
	announce(server);
	return reply_redirect(connection, path);
}

static enum MHD_Result answer(void *context, struct MHD_Connection *connection, const char *url,
			      const char *method, UNUSED const char *version,
			      UNUSED const char *body, UNUSED size_t *body_size, void **progress)
{
	struct server *server = context;
	const char *host = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host");
	const char *path;

	if (!guard_is_loopback(host))
		return reply_refusal(connection, MHD_HTTP_FORBIDDEN,
				     "The dashboard answers only to 127.0.0.1 and localhost.\n");

	enum admission admission = guard_admit(&server->guard, url, &path);
	if (admission != ADMIT_KEY)
		return answer_keyless(server, connection, admission, path);
	lobby_leave(&server->lobby, connection);
	if (!str_equal(method, "GET") && !str_equal(method, "HEAD"))
		return reply_refusal(connection, MHD_HTTP_METHOD_NOT_ALLOWED,
				     "The dashboard is read-only; use dacli to change things.\n");
	if (*body_size)
		return MHD_NO;
	/* An answer to the first call would close the connection. */
	if (!*progress) {
		*progress = &has_headers;
		return MHD_YES;
	}
	if (str_equal(path, "api/state"))
		return answer_state(server, connection, progress);
	if (str_after(path, "api/"))
		return answer_api(server, connection, str_after(path, "api/"));
	return reply_asset(connection, *path ? path : "index.html");
}

static bool listen_on_loopback(int fd, int *port, struct err *e)
{
	struct sockaddr_in address = {AF_INET, htons((uint16_t)*port), {htonl(INADDR_LOOPBACK)}};
	socklen_t size = sizeof(address);

	if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
	    bind(fd, (struct sockaddr *)&address, size) == 0 && listen(fd, SOMAXCONN) == 0 &&
	    getsockname(fd, (struct sockaddr *)&address, &size) == 0) {
		*port = ntohs(address.sin_port);
		return true;
	}
	return err_set(e, ERR_FAILED,
		       "cannot listen on 127.0.0.1:%d: %s; give another --port, or none", *port,
		       strerror(errno));
}

bool server_start(struct server *server, int port, struct err *e)
{
	int fd = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);

	if (!listen_on_loopback(fd, &port, e)) {
		fd_close(&fd);
		return false;
	}
	server->port = port;
	server->guard.arena = server->feed->camera.ws->arena;
	server->daemon = MHD_start_daemon(
		MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, answer, server,
		MHD_OPTION_LISTEN_SOCKET, fd, MHD_OPTION_CONNECTION_LIMIT, SERVER_MAX_CONNECTIONS,
		MHD_OPTION_CONNECTION_TIMEOUT, IDLE_CONNECTION_S, MHD_OPTION_NOTIFY_CONNECTION,
		lobby_notice, &server->lobby, MHD_OPTION_END);
	if (!server->daemon)
		return err_errno(e, "cannot start the server");
	return announce(server) || err_errno(e, "cannot print the address");
}

/* Sleeps until there is something to do. False if that is to stop. */
static bool await_work(const struct server *server)
{
	const union MHD_DaemonInfo *info =
		MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD);
	struct picture_wait wait = server->waiting_count ? picture_wait_for(&server->feed->camera)
							 : (struct picture_wait){-1, INT_MAX};
	struct pollfd watches[] = {
		{interrupt_fd(), POLLIN}, {info->epoll_fd, POLLIN}, {wait.fd, POLLIN}};
	MHD_UNSIGNED_LONG_LONG wanted_ms;

	if (MHD_get_timeout(server->daemon, &wanted_ms) == MHD_YES)
		wait.ms = (int)MIN(wanted_ms, (unsigned)wait.ms);
	poll(watches, COUNT_OF(watches), wait.ms);
	return !watches[0].revents;
}

void server_serve(struct server *server)
{
	while (await_work(server)) {
		if (server->waiting_count &&
		    (feed_advance(server->feed) || clock_steady_ms() >= server->patience_ends_ms))
			release_all(server);
		MHD_run(server->daemon);
	}
}

void server_stop(struct server *server)
{
	release_all(server);
	if (server->daemon)
		MHD_stop_daemon(server->daemon);
}
