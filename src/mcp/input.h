/* Splitting the client's bytes into lines, in bounded memory. */
#pragma once

#include "base/lines.h"

/* A line over MESSAGE_MAX_BYTES comes abridged, as base/lines.h does it. */
typedef void input_sink(void *context, struct str line, bool abridged);

/* Set the first two members, and zero the rest. */
struct input {
	input_sink *sink;
	void *context;

	struct arena arena; /* freed after each line */
	struct buf line;
	struct lines abridger; /* has a sink only while a line is too long */
};

void input_add(struct input *input, struct str bytes);
/* Ends the current line, which need not have a line break. */
void input_end_line(struct input *input);
