/* Building a shell command while following its quotes, so that a value can go in as plain text. */
#pragma once

#include "base/str.h"

struct quoting {
	struct buf text;
	struct buf open; /* a byte for each quote, bracket or comment that has not ended */
	char previous;
	bool escaped;
	bool in_name; /* of a variable */
	bool lost;    /* in syntax that shells disagree on, or that takes a parser to follow */
};

struct quoting quoting_start(struct arena *a);
/* Appends one byte of shell syntax. */
void quoting_add(struct quoting *q, char c);
/* Whether a blank here would only separate words. */
bool quoting_is_bare(const struct quoting *q);
/*
 * Appends a value so that the shell takes it literally, within one word. False if it needs quotes
 * where they would not hold, as in a here-document.
 */
bool quoting_add_value(struct quoting *q, const char *value);
