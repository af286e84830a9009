/* What a vendor's decoder declares, and the steps that all of them share. */
#pragma once

#include <stdio.h>

#include "base/json.h"
#include "run/stream.h"

struct handler {
	const char *type;
	void (*decode)(struct stream *s, const json_t *event, struct buf *readable); /* or NULL */
};

struct decoder {
	const char *format;
	const struct handler *handlers; /* ended by one with no type */
	/* Keys, any of which shows that an event is this vendor's. With none, its type does. */
	const char *const *marks;
	bool marks_are_shared;					/* so the type must be known too */
	void (*diagnostic)(struct stream *s, const char *line); /* optional; reads stderr */

	/* Where the CLI logs usage that its output lacks or holds back: globs under HOME. */
	const char *const *usage_files;
	const char *usage_off_flag; /* it does not log if given this */
	void (*usage_record)(struct stream *s, const json_t *record);
};

extern const struct decoder CLAUDE_DECODER, CODEX_DECODER, GEMINI_DECODER, COPILOT_DECODER,
	OPENCODE_DECODER;

#define KEEP(field, text) snprintf(field, sizeof(field), "%s", str_or(text, ""))

/* Ends the line in `readable`, which may be NULL, if it is still open. */
void decode_end_line(struct buf *readable);
void decode_show(struct buf *readable, const char *prefix, const char *text);
/* The model has answered, so whatever failed before is over. */
void decode_progress(struct stream *s);
void decode_text(struct stream *s, const char *text, struct buf *readable);
/* `detail` may be NULL. */
void decode_tool(struct stream *s, const char *name, const char *detail, struct buf *readable);
/* The command or the path among a tool's arguments, or NULL. */
const char *decode_tool_detail(const json_t *arguments);
/* A handler for a tool's result, of which nothing is read. */
void decode_tool_ended(struct stream *s, const json_t *event, struct buf *readable);

/* Clamped, so that no sum of what an agent prints can overflow. */
long long decode_count(const json_t *object, const char *key);
/* Adds what is new in the running counts of `id`. True if that was not seen before, or is NULL. */
bool decode_usage(struct stream *s, const char *id, long long input, long long output);
/* Replaces what was counted since the last such call with the vendor's own total for it. */
void decode_settle(struct stream *s, long long input, long long output);

/* A request failed, and the CLI may try again. `status` is HTTP's, or 0. */
void decode_retry(struct stream *s, long long status, const char *error, struct buf *readable);
void decode_success(struct stream *s);
void decode_failure(struct stream *s, long long status, const char *error, struct buf *readable);
