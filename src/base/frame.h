/* Messages over a byte stream: a type byte, a 32-bit big-endian length, and that many bytes. */
#pragma once

#include "base/str.h"

enum {
	FRAME_MAX_BYTES = 8 * 1024 * 1024
};

bool frame_send(int fd, int type, struct str bytes);
/* False if the stream fails or ends first. A NUL follows `bytes`. */
bool frame_receive(struct arena *a, int fd, int *type, struct str *bytes);

/* The same in memory. */
void frame_add(struct buf *out, int type, struct str bytes);
/* For one whose bytes are added in between. The first returns what the second needs. */
size_t frame_begin(struct buf *out, int type);
void frame_end(struct buf *out, size_t start);

enum frame_status {
	FRAME_WHOLE,
	FRAME_PARTIAL,
	FRAME_BAD,
};

/* Takes a whole frame of at most `limit` bytes off the front of `rest`. `bytes` points into it. */
enum frame_status frame_take(struct str *rest, size_t limit, int *type, struct str *bytes);
