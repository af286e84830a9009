#include "base/redactor.h"

#include <sys/param.h>

enum {
	LONGEST_MATCH = 8 * SECRET_MAX_BYTES, /* with every character escaped */
	LONGEST_HELD = 8 * LONGEST_MATCH,
};

static void emit(const struct redactor *r, struct str bytes)
{
	if (r->sink && bytes.len)
		r->sink(r->context, bytes);
}

/* Passes on `text` up to `limit`, or to the end of a secret that lies across it. Returns where. */
static size_t pass(struct redactor *r, struct str text, size_t limit)
{
	size_t at = 0;

	for (struct str found;
	     secrets_find(r->secrets, r->match, str_slice(text, at, text.len), &found) &&
	     found.ptr < text.ptr + limit;) {
		size_t start = (size_t)(found.ptr - text.ptr);

		emit(r, str_slice(text, at, start));
		emit(r, str_of(REDACTED));
		r->found++;
		at = start + found.len;
	}
	limit = MAX(limit, at);
	emit(r, str_slice(text, at, limit));
	return limit;
}

static size_t pass_line(struct redactor *r, size_t from, size_t to)
{
	if (r->edit)
		r->edit(r->context, r->held.ptr + from, to - from);
	return pass(r, str_slice(buf_str(&r->held), from, to), to - from);
}

void redactor_add(struct redactor *r, struct str bytes)
{
	struct buf *held = &r->held;
	size_t searched = held->len;
	size_t done = 0;

	if (!bytes.len)
		return;
	buf_add(held, bytes);
	for (const char *end; (end = memchr(held->ptr + searched, '\n', held->len - searched));) {
		searched = (size_t)(end - held->ptr) + 1;
		done += pass_line(r, done, searched);
	}

	struct str rest = str_slice(buf_str(held), done, held->len);
	if (rest.len > LONGEST_HELD)
		done += pass(r, rest, rest.len - LONGEST_MATCH);
	buf_keep_last(held, held->len - done);
}

void redactor_end(struct redactor *r)
{
	if (r->held.len)
		pass_line(r, 0, r->held.len);
	buf_clear(&r->held);
}
