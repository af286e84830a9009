#include "run/fragments.h"

#include <sys/param.h>

#define MASKED SIZE_MAX /* in place of an offset */

/* Of Claude Code, Copilot and Gemini. Inside a string their quotes would be escaped. */
static const char *const OPENINGS[] = {
	"\"text\":\"",	       "\"partial_json\":\"", "\"thinking\":\"",
	"\"deltaContent\":\"", "\"inputDelta\":\"",   "\"content\":\"",
};

static const char *find_after(struct str line, const char *text)
{
	const char *found = memmem(line.ptr, line.len, text, strlen(text));

	return found ? found + strlen(text) : NULL;
}

/* Empty unless the line is a delta. */
static struct str fragment_of(struct str line)
{
	const char *limit = line.ptr + line.len;
	const char *start = NULL;

	if (!find_after(line, "delta\""))
		return (struct str){0};
	for (size_t i = 0; !start && i < COUNT_OF(OPENINGS); i++)
		start = find_after(line, OPENINGS[i]);
	if (!start)
		return (struct str){0};

	const char *end = start;
	while (end < limit && *end != '"')
		end += *end == '\\' && end + 1 < limit ? 2 : 1;
	return (struct str){start, (size_t)(end - start)};
}

/* Keeps the end of `joined`, whose bytes from `recalled` on are logged from `offset` on. */
static void recall(struct fragments *f, size_t recalled, size_t offset)
{
	size_t kept = MIN(f->joined.len, FRAGMENTS_RECALL_BYTES);
	size_t dropped = f->joined.len - kept;

	for (size_t i = dropped; i < f->joined.len; i++)
		f->offsets[i - dropped] = i < recalled ? f->offsets[i] : offset + i - recalled;
	buf_keep_last(&f->joined, kept);
}

void fragments_mask(struct fragments *f, char *line, size_t len, size_t offset)
{
	struct str fragment = fragment_of((struct str){line, len});
	size_t recalled = f->joined.len;

	if (!fragment.len)
		return;

	size_t column = (size_t)(fragment.ptr - line);
	buf_add(&f->joined, fragment);

	struct str rest = buf_str(&f->joined);
	for (struct str found; secrets_find(f->secrets, MATCH_PIECES, rest, &found);) {
		size_t start = (size_t)(found.ptr - f->joined.ptr);
		size_t end = start + found.len;

		for (size_t i = start; i < end; i++) {
			if (i >= recalled) {
				line[column + i - recalled] = FRAGMENT_MASK;
			} else if (f->offsets[i] != MASKED) {
				f->mask_logged(f->context, f->offsets[i]);
				f->offsets[i] = MASKED;
			}
		}
		rest = str_slice(buf_str(&f->joined), end, f->joined.len);
	}
	recall(f, recalled, offset + column);
}
