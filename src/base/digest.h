/* SHA-256, spelt as the workspace stores it: "sha256:" and lower-case hex. */
#pragma once

#include <sha2.h>

#include "base/str.h"

struct digest {
	SHA2_CTX state;
};

void digest_start(struct digest *d);
void digest_add(struct digest *d, struct str bytes);
const char *digest_finish(struct arena *a, struct digest *d);
const char *digest_of(struct arena *a, struct str bytes);
/* Its first hex digits alone, for a name or a marker. */
const char *digest_short(struct arena *a, struct str bytes, size_t digits);
