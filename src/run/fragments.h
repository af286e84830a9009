/*
 * A vendor streams a reply in fragments, one to an event, so a secret can be spread over many
 * lines. No event is held back for that. Once a secret shows, its part of the current line is
 * masked, and its start is overwritten in the log with as many bytes, so that no reader's cursor
 * moves.
 */
#pragma once

#include "base/secrets.h"

enum {
	FRAGMENTS_RECALL_BYTES = 8 * SECRET_PIECE_BYTES
};

/* Set the first four members, and zero the rest. */
struct fragments {
	struct buf joined; /* the end of the reply so far, unmasked and still escaped */
	const struct secrets *secrets;
	void (*mask_logged)(void *context, size_t offset);
	void *context;
	size_t offsets[FRAGMENTS_RECALL_BYTES]; /* of each of those bytes in the log */
};

#define FRAGMENT_MASK '*'

/* `line` is about to be logged at `offset`. */
void fragments_mask(struct fragments *f, char *line, size_t len, size_t offset);
