/*
 * A worker's stdin and stdout. Losing the coordinator is an interrupt, as SIGTERM is, so it ends
 * whatever the worker is waiting for.
 */
#pragma once

#include <pthread.h>

#include "run/remote/wire.h"

struct uplink {
	struct reporter report;	       /* sends notes */
	const struct secrets *secrets; /* that are kept out of notes and errors; or NULL */
	struct arena memory;
	struct buf received;
	size_t taken;
	int64_t heard_ms, silence_ms;
	bool ended; /* stdin has */

	pthread_mutex_t minding;
	bool minded; /* under `minding`; the pulse then owns all above that reading changes */
	pthread_mutex_t sending;
	bool gone; /* under `sending` */
	pthread_t pulse;
	int quit; /* for the pulse; -1 unless it runs */
};

/* Greets the coordinator. uplink_close follows, even after a failure. */
bool uplink_open(struct uplink *u, struct err *e);
/* From here on a thread sends beats, however long git or a command keeps the worker busy. */
bool uplink_start_pulse(struct uplink *u, int64_t silence_ms, struct err *e);
/*
 * While the worker waits for a check or a setup command, has that thread read for it, and interrupt
 * it if the coordinator falls silent. Nobody else may read meanwhile.
 */
void uplink_mind(struct uplink *u, bool minded);
void uplink_send(void *uplink, const struct wire_message *m);
void uplink_send_error(struct uplink *u, const struct err *e);

/* Reads what has come. Call it when stdin is readable. */
void uplink_fill(struct uplink *u);
/* False if no whole message has been read. */
bool uplink_take(struct uplink *u, struct arena *a, struct wire_message *m);
/* Waits for a series of `type`, and hands each piece to `keep`. */
bool uplink_receive(struct uplink *u, enum message_type type,
		    bool (*keep)(void *context, struct str piece, struct err *e), void *context,
		    struct err *e);
void uplink_close(struct uplink *u);
