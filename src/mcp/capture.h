/* Running one command line as the CLI would, and keeping what comes of it. */
#pragma once

#include "base/proc.h"
#include "cli/reply.h"

enum {
	CAPTURE_STREAM_BYTES = 512 * 1024, /* the end of each stream is kept */
	CAPTURE_REPLY_BYTES = 8 * 1024 * 1024,
};

#define RESULT_TOO_LARGE "the command ran, but its result is over the limit of %d MiB; ask for less"

struct capture_spec {
	const char *const *words;
	int cancel;    /* the command is ended once this is readable; or -1 */
	bool is_aside; /* no stderr, so that messages for an agent wait for a call that it sees */
	void (*on_note)(void *context, struct str bytes); /* for stderr as it comes; or NULL */
	void *context;
	/* Saves a fork: it runs in this process, which loses its stdout and stderr, and which
	 * cancelling ends outright. */
	bool in_place;
};

struct capture {
	int code;
	bool cancelled;
	const char *parts[REPLY_PARTS]; /* each may be NULL */
	const char *output, *notes;	/* stdout and stderr, made inert; NULL if empty */
};

/* A failure to run it at all is reported like the command's own. */
struct capture capture_command(struct arena *a, const struct capture_spec *spec);
/* A prompt as the workspace has it, or else the built-in one. */
const char *capture_prompt(struct arena *a, const char *name);
