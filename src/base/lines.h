/*
 * Splitting bytes into lines in bounded memory. A long line that holds a JSON object is abridged
 * as it passes: its long strings and lists are cut, so that it still parses and its small members,
 * wherever they stand, survive. Any other long line comes in pieces.
 */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "base/str.h"

enum {
	LINE_MAX_BYTES = 128 * 1024
};

/* `line` keeps its line break, so a piece is told by the lack of one. */
typedef void line_sink(void *context, struct str line);

/* Set the first three members, and zero the rest. */
struct lines {
	struct buf kept;
	line_sink *sink;
	void *context;

	size_t waiting; /* bytes taken since the sink was last called */
	bool continued; /* a piece of this line has gone */
	struct json_scan {
		size_t depth, skipped_depth, string_len;
		size_t member_start; /* in `kept`, of the outermost object's current member */
		uint64_t arrays;     /* a bit for each open bracket */
		int hex_left;
		bool in_string, escaped, string_cut, in_pair;
		char first_hex;
	} json;
};

void lines_add(struct lines *lines, struct str bytes);
/* Ends a last line that has no line break. */
void lines_end(struct lines *lines);
/* Adds a file's bytes from `from` up to `to`, and returns how far it got. */
off_t lines_read(struct lines *lines, int fd, off_t from, off_t to);
