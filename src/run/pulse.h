/*
 * What a live run is doing, for other processes to show. Its supervisor keeps it beside the lease.
 * It is only ever shown, so one that cannot be written or read is no failure.
 */
#pragma once

#include "base/id.h"
#include "store/lease.h"

struct pulse {
	char run[ULID_LENGTH + 1]; /* the slot may have passed to another */
	char phase[64];
	char tool[160];
	long long tokens;
};

struct pulse_file {
	int fd;
	struct pulse last;
};

void pulse_open(struct pulse_file *file, struct arena *a, const char *slot, const char *run);
/* Writes only what has changed. */
void pulse_write(struct pulse_file *file, const struct activity *now);
void pulse_close(struct pulse_file *file);

/* Zeroed if the run has none yet. */
struct pulse pulse_read(struct arena *a, const struct lease *lease);
