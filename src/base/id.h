/* Identifiers made from the kernel's randomness. */
#pragma once

#include <stdint.h>

#include "base/str.h"

enum {
	ULID_LENGTH = 26
};

/* Sorts by time; those from one process sort in the order that they were made. */
const char *id_ulid(struct arena *a);
bool id_is_ulid(struct str text);
/* Lower-case Crockford characters. */
const char *id_random(struct arena *a, size_t length);
const char *id_random_hex(struct arena *a, size_t length);
/* When it was made, in milliseconds since the epoch. */
int64_t id_ulid_ms(const char *ulid);
