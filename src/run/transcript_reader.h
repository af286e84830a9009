/*
 * Reading transcript.log as a person would, in bounded memory. The text is inert: it cannot act on
 * a terminal. A missing transcript reads as an empty one.
 */
#pragma once

#include <sys/types.h>

#include "base/err.h"
#include "base/str.h"

enum {
	TRANSCRIPT_PAGE_BYTES = 1024 * 1024
};

struct transcript_page {
	struct str text;
	off_t cursor; /* the byte of the file at which to go on */
	bool more;    /* the page is full, and the file goes on */
	bool cut;     /* of a tail: it holds fewer lines than were asked for, to stay a page */
};

/*
 * About `bytes` of the file from `cursor`, and always at least one line if there is one. A last
 * line that is unfinished is left for the next call, unless the run has `ended`.
 */
bool transcript_page(struct arena *a, const char *path, off_t cursor, size_t bytes, bool ended,
		     struct transcript_page *page, struct err *e);
/* The last `count` lines, or for 0 up to a page, from no more than the file's last 1.5 MiB. */
bool transcript_tail(struct arena *a, const char *path, int count, bool ended,
		     struct transcript_page *page, struct err *e);

/*
 * The last `bytes` of any log, neither decoded nor inert. If that is `cut`, it starts with a whole
 * line where there is one. A missing log leaves end->ptr NULL.
 */
bool log_read_end(struct arena *a, const char *path, size_t bytes, struct str *end, bool *cut,
		  struct err *e);
