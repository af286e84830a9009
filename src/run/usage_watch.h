/*
 * Live usage from the files that a CLI writes in its private HOME. The agent can write them too, so
 * no link is followed, and memory and the work done at each wake are bounded.
 */
#pragma once

#include <sys/types.h>

#include "run/stream.h"

enum {
	USAGE_WATCH_MAX_FILES = 256
};

struct usage_watch {
	int fd; /* readable when there may be news; -1 if there is nothing to watch */
	const char *home;
	struct stream *stream;
	struct followed {
		ino_t inode;
		off_t cursor;
	} files[USAGE_WATCH_MAX_FILES];
	size_t count;
};

/*
 * Call once a resumed session is in `home`: what the files already hold is not this run's. False
 * if they cannot be watched; they are then read only at the end.
 */
bool usage_watch_start(struct usage_watch *w, const char *home, struct stream *stream);
void usage_watch_serve(struct usage_watch *w);
/* Reads what is left. Does nothing to a watch that is zeroed. */
void usage_watch_stop(struct usage_watch *w);
