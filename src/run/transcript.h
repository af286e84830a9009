/* Writing and reading transcript.log, in bounded memory and disk whatever the agent prints. */
#pragma once

#include "base/proc.h"
#include "run/stream.h"

enum {
	TRANSCRIPT_MAX_BYTES = 64 * 1024 * 1024,
	TRANSCRIPT_LINE_MAX_BYTES = 1024 * 1024, /* a longer line is kept, but not decoded */
};

struct capped_log {
	int fd;
	size_t written;
};

bool capped_log_open(struct capped_log *log, const char *path, struct err *e);
/* Past TRANSCRIPT_MAX_BYTES it writes one line that says so, then nothing. */
void capped_log_add(struct capped_log *log, struct str bytes);

struct transcript {
	struct capped_log log;
	bool decode;
	struct stream stream;
	struct buf partial[2]; /* per stream, so that stderr never lands inside an event */
	char last_line[256];   /* of plain text: often the reason for a failure */
};

bool transcript_open(struct arena *a, const char *path, bool decode, struct transcript *t,
		     struct err *e);
void transcript_add(struct transcript *t, enum proc_stream stream, struct str bytes);
void transcript_close(struct transcript *t);

/* A stored transcript as a person would read it: its last `tail` lines, or all for 0. */
bool transcript_read(struct arena *a, const char *path, int tail, struct str *text, struct err *e);
