/* Messages over a byte stream: a type byte, a 32-bit big-endian length, and that many bytes. */
#pragma once

#include "base/str.h"

enum {
	FRAME_MAX_BYTES = 8 * 1024 * 1024
};

bool frame_send(int fd, int type, struct str bytes);
/* False if the stream fails or ends first. A NUL follows `bytes`. */
bool frame_receive(struct arena *a, int fd, int *type, struct str *bytes);
