/* Decoding what an agent CLI prints. It feeds progress, usage and logs, and never a result. */
#pragma once

#include "run/failure.h"

enum {
	STREAM_RECENT_MESSAGES = 64
};

/* Fixed in size, however long the stream is. Zeroed to start. */
struct stream {
	const struct decoder *decoder; /* with NULL, each line's vendor is told by its shape */

	long long input_tokens, output_tokens, turns; /* of this run, even if it resumed another */
	double cost_usd;
	bool has_usage;
	bool estimated; /* the figures are guessed from the transcript's size */
	bool finished;	/* the vendor sent its closing event, so the figures are whole */
	bool failed;	/* and that event reports an error */

	/* Set as soon as a retry shows it, and cleared by later progress. */
	enum provider_failure failure;
	int retry_after_s; /* as the provider announced it, or 0 */
	int retries;	   /* since the last progress */
	int retries_alike; /* the last of those that were for this failure */
	unsigned retries_ever;
	bool has_recourse; /* the CLI will try another way after these retries, or give up */

	char session_id[128];
	char tool[160]; /* the one in use, with a hint of what it does */
	char message[2048];

	/* The rest is the decoders' own. Vendors repeat a count as it grows, under one id. */
	struct counted {
		char id[64];
		long long input, output;
	} recent[STREAM_RECENT_MESSAGES];
	size_t next_recent;
	char streaming[64]; /* the id of the message that is arriving */
	bool step_used_tool;
	bool summary_is_due; /* the next answer only shortens the conversation */
	long long settled_input, settled_output, settled_turns;
	size_t written; /* bytes that the model is known to have written */
};

/* NULL for no format, which is plain text. */
const struct decoder *stream_decoder(const char *usage_format);
/*
 * Takes in one line, and appends what a person would want of it to `readable`, which may be NULL.
 * False if the line is no event.
 */
bool stream_decode(struct stream *s, struct str line, struct buf *readable);
/* At the end: if nothing was counted, guesses from how much was written. */
void stream_estimate(struct stream *s);
