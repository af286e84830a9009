/* The HTTP server. It has one thread, and does nothing while no page is open. */
#pragma once

#include "dashboard/feed.h"
#include "dashboard/guard.h"
#include "dashboard/lobby.h"

enum {
	SERVER_MAX_CONNECTIONS = 2 * LOBBY_PLACES
};

struct server {
	/* The caller sets these two. */
	struct feed *feed;
	bool prints_json;
	struct guard guard;
	struct lobby lobby;
	int port;
	struct MHD_Daemon *daemon;
	/* Requests for the next picture, and when they are to be answered even without one. */
	struct MHD_Connection *waiting[SERVER_MAX_CONNECTIONS];
	size_t waiting_count;
	int64_t patience_ends_ms;
};

/* Listens on 127.0.0.1, and prints the address. A `port` of 0 takes any that is free. */
bool server_start(struct server *server, int port, struct err *e);
/* Until it is interrupted. */
void server_serve(struct server *server);
void server_stop(struct server *server);
#define auto_server CLEANUP(server_stop)
