/* The HTTP server. It has one thread, and does nothing while no page is open. */
#pragma once

#include "dashboard/feed.h"

enum {
	SERVER_MAX_CONNECTIONS = 128
};

struct server {
	struct feed *feed; /* set by the caller */
	const char *secret;
	int port;
	struct MHD_Daemon *daemon;
	/* Requests for the next picture, and when they are to be answered even without one. */
	struct MHD_Connection *waiting[SERVER_MAX_CONNECTIONS];
	size_t waiting_count;
	int64_t patience_ends_ms;
};

/* Listens on 127.0.0.1. A `port` of 0 takes any that is free. */
bool server_start(struct server *server, int port, struct err *e);
const char *server_url(struct arena *a, const struct server *server);
/* Until it is interrupted. */
void server_serve(struct server *server);
void server_stop(struct server *server);
#define auto_server CLEANUP(server_stop)
