/* The only writer of the server's stdout. It gathers the responses to a batch into one message. */
#pragma once

#include "base/str.h"

struct batch;

struct outbox {
	int error; /* the errno of a failed write, after which nothing more is sent */
};

/* Sends a message, or keeps it for `batch` unless that is NULL. */
void outbox_send(struct outbox *outbox, struct batch *batch, struct str message);

/* A batch is sent and freed once all who hold it have let go. The first holder is its opener. */
struct batch *batch_open(void);
/* Both take NULL too. */
struct batch *batch_hold(struct batch *batch);
void batch_release(struct outbox *outbox, struct batch *batch);
