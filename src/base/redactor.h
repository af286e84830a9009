/*
 * Redacting a stream in bounded memory, however it is split. No secret holds a line break, so a
 * line goes on the moment that it is whole.
 */
#pragma once

#include "base/secrets.h"

/* Set the members before `found` that are needed, and zero the rest. */
struct redactor {
	struct buf held;
	const struct secrets *secrets;		       /* may grow on the way */
	void (*sink)(void *context, struct str bytes); /* NULL only to count */
	void *context;
	enum secret_match match;
	/* Optional; may overwrite bytes of a line, when all before it has reached the sink. */
	void (*edit)(void *context, char *line, size_t len);

	size_t found;
};

void redactor_add(struct redactor *r, struct str bytes);
void redactor_end(struct redactor *r);
