/* The bytes of the log: each entry is a frame, which ends in a trailer of fixed size. */
#pragma once

#include "store/oplog.h"

/* All that the next write needs to know, so that it reads nothing else. */
struct trailer {
	size_t end;	/* where the frame ends in its file */
	int last_op;	/* the highest number so far */
	int count;	/* of the frames in its file so far */
	bool is_proven; /* its files are known to have been written */
};

enum {
	TRAILER_BYTES = 16 + 8 + 8 + 16 + 1
};

/* Written over a frame's last byte. */
#define FRAME_PROVEN "\n"

/* For a frame that will start at trailer->end, which is moved past it. */
struct str frame_encode(struct arena *a, const struct oplog_entry *entry, struct trailer *trailer);
/* False unless `bytes` is the trailer of a frame that ends at `end`. */
bool trailer_decode(const char *bytes, size_t end, struct trailer *trailer);
/* Finds the next whole frame at or after trailer->end. */
bool frame_next(struct arena *a, struct str log, struct oplog_entry *entry,
		struct trailer *trailer);
