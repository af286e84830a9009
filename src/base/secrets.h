/* Values that must reach no record, and finding them in bytes. */
#pragma once

#include <stdint.h>

#include "base/str.h"

/* A token starts with this, so that any process can know one on sight. */
#define TOKEN_PREFIX "dac11a9e7701"
#define REDACTED "[redacted]"

enum {
	TOKEN_LENGTH = 48, /* in hex digits */
	SECRET_MIN_BYTES = 8,
	SECRET_MAX_BYTES = 4096, /* a longer one counts as several */
	SECRET_PIECE_BYTES = 16,
};

/* Set `arena`, and zero the rest. Even an empty set finds tokens. */
struct secrets {
	struct arena *arena;
	strv values;
	VEC(struct secret_gram) grams; /* each run of SECRET_MIN_BYTES in the values */
	uint32_t *buckets;	       /* a position in `grams`, from 1 */
};

/* Each line of `value` is a secret of its own, unless too short to be told from other text. */
void secrets_add(struct secrets *s, struct str value);

enum secret_match {
	MATCH_PIECES, /* also any SECRET_PIECE_BYTES of one: output is cut, wrapped and mixed */
	MATCH_WHOLE,  /* where a false alarm costs work: unrelated JWTs share pieces */
};

/* Sets *found to the first secret in `text`, which may be JSON-escaped any number of times. */
bool secrets_find(const struct secrets *s, enum secret_match match, struct str text,
		  struct str *found);
/* `text` with `marker` for each secret. If it holds none, it is returned and not copied. */
struct str secrets_replace(struct arena *a, const struct secrets *s, enum secret_match match,
			   struct str text, const char *marker);
/* The usual form of that. */
struct str secrets_redact(struct arena *a, const struct secrets *s, struct str text);
