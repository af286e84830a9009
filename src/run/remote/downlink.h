/* A coordinator's pipes to one worker, through an executor's command. Nothing blocks for long. */
#pragma once

#include "run/placement.h"
#include "run/remote/wire.h"

enum {
	DOWNLINK_SAID_BYTES = 600
};

struct downlink {
	struct proc proc;
	struct arena memory;
	struct arena traffic; /* of the next three, which are freed whenever all are empty */
	struct buf received, sending, queued;
	struct str unread; /* of `received` */
	struct buf said;   /* the end of the command's stderr */
	bool shed_due;	   /* the next wait calls arenas_shed, once the buffers are freed */
	int64_t heard_ms;  /* when anything last came on its stdout */
};

/* One that can be waited on and closed, and has no command yet. It must not move. */
void downlink_init(struct downlink *l);
bool downlink_start(struct downlink *l, const struct placement *p, struct err *e);
void downlink_send(void *downlink, const struct wire_message *m);
/* Whether the worker has taken enough of what was sent for more to follow. */
bool downlink_has_room(const struct downlink *l);
/* Waits once, as proc_pump does. */
void downlink_wait(struct downlink *l, struct pollfd *watches, size_t count, int64_t until_ms);
/* The end of its stderr, on one line. */
const char *downlink_last_words(struct arena *a, const struct downlink *l);
/* How the command ended, with its last words. */
const char *downlink_ending(struct arena *a, const struct downlink *l);
/* Gives the command `patience_ms` to end by itself, then ends it and its job. */
void downlink_close(struct downlink *l, int patience_ms);
