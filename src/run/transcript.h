/* Writing transcript.log, in bounded memory and disk whatever the agent prints. */
#pragma once

#include "base/lines.h"
#include "base/proc.h"
#include "base/redactor.h"
#include "run/fragments.h"
#include "run/stream.h"

enum {
	TRANSCRIPT_MAX_BYTES = 64 * 1024 * 1024,
};

struct capped_log {
	int fd;
	size_t written;
};

bool capped_log_open(struct capped_log *log, const char *path, struct err *e);
/* Past TRANSCRIPT_MAX_BYTES it writes one line that says so, then nothing. */
void capped_log_add(struct capped_log *log, struct str bytes);

/* Is told of each change to the log, so that a copy can be kept elsewhere. */
struct transcript_tap {
	proc_sink *logged;
	void (*masked)(void *context, size_t offset);
	void *context;
};

struct transcript {
	const struct transcript_tap *tap; /* optional; set it after opening */
	struct capped_log log;
	struct stream stream;
	struct arena unfinished; /* of the next three */
	struct buf partial[2];	 /* per stream, so that stderr never lands inside an event */
	struct lines lines[2];
	struct redactor redactors[2]; /* all else sees only what has passed them */
	struct fragments fragments;
	char last_line[256]; /* of plain text: often the reason for a failure */
};

/* `usage_format` is NULL for plain text. `t` must not move until it is closed. */
bool transcript_open(struct arena *a, const char *path, const char *usage_format,
		     const struct secrets *secrets, struct transcript *t, struct err *e);
void transcript_add(struct transcript *t, enum proc_stream stream, struct str bytes);
/* Overwrites a byte that is logged: see run/fragments.h. */
void transcript_mask(struct transcript *t, size_t offset);
/* Frees what a burst of output or a long line needed, unless a line is unfinished. */
void transcript_shed(struct transcript *t);
void transcript_close(struct transcript *t);
