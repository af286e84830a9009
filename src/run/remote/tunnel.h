/*
 * Carries connections to the broker over the wire. The worker's end accepts them in the run's gate,
 * and the coordinator's end connects to the real broker. Neither ever blocks on one.
 */
#pragma once

#include "run/login.h"
#include "run/remote/wire.h"

enum {
	TUNNEL_MAX_CALLS = 64
};

struct tunnel {
	struct wire_sink sink;
	struct login *login; /* at the worker's end: its secrets go no further */
	int events;	     /* readable when there is something to serve */
	int listener;
	int64_t last_id;
	struct tunnel_call {
		int64_t id; /* 0 for a free place */
		int fd;
		struct arena memory;
		struct buf read, unwritten;
		size_t written; /* of `unwritten` */
		bool closing;
	} calls[TUNNEL_MAX_CALLS];
};

/* tunnel_close follows, even after a failure. */
bool tunnel_open(struct tunnel *t, struct wire_sink sink, struct err *e);
bool tunnel_listen(struct tunnel *t, const char *socket_path, struct login *login, struct err *e);
/* Answers MESSAGE_CALL_OPEN. With a NULL path it hangs up. */
void tunnel_connect(struct tunnel *t, int64_t id, const char *socket_path);
/* Takes MESSAGE_CALL_DATA and MESSAGE_CALL_CLOSE. */
void tunnel_deliver(struct tunnel *t, const struct wire_message *m);
void tunnel_serve(void *tunnel);
void tunnel_close(struct tunnel *t);
