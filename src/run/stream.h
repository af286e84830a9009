/* Decoding what an agent CLI prints. It feeds progress, usage and logs, and never a result. */
#pragma once

#include "run/failure.h"

enum {
	STREAM_RECENT_MESSAGES = 32
};

/* Fixed in size, however long the stream is. Zeroed to start. */
struct stream {
	long long input_tokens, output_tokens, turns;
	double cost_usd;
	bool has_usage;
	bool finished;	/* the vendor sent its closing event, so the figures are whole */
	bool failed;	/* and that event reports an error */
	bool estimated; /* the figures are guessed from the transcript's size */

	/* Set as soon as a retry shows it, and cleared by later progress. */
	enum provider_failure failure;
	int retry_after_s; /* as the provider announced it, or 0 */
	int retries;	   /* since the last progress */

	char session_id[128];
	char tool[160]; /* the one in use, with a hint of what it does */
	char message[2048];

	/* Claude repeats a message's usage with every block of it. */
	struct message_usage {
		char id[64];
		long long input, output;
	} recent[STREAM_RECENT_MESSAGES];
	size_t next_recent, streaming;
};

/*
 * Takes in one line, and appends what a person would want of it to `readable`, which may be NULL.
 * False if the line is no event of a known vendor.
 */
bool stream_decode(struct stream *s, struct str line, struct buf *readable);
