/* Unix sockets at paths of any length. */
#pragma once

#include "base/str.h"

/* Each returns a descriptor, or -1 with errno set. `type` is SOCK_STREAM or SOCK_DGRAM. */
int socket_serve(struct arena *a, const char *path, int type);
int socket_connect(struct arena *a, const char *path, int type);
