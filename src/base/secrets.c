#include "base/secrets.h"

#include <ctype.h>
#include <sys/param.h>

enum {
	GRAM_BYTES = SECRET_MIN_BYTES,
	BUCKET_BITS = 15,
	MAX_GRAMS = 256 * 1024, /* a run can rewrite its login without end */
};

struct secret_gram {
	uint64_t bytes;
	const char *rest; /* of the value, after them */
	uint32_t next;	  /* in the same bucket */
	bool first;	  /* in its value */
};

static uint64_t gram_at(const char *text)
{
	uint64_t gram = 0;

	for (size_t i = 0; i < GRAM_BYTES; i++)
		gram = gram << 8 | (unsigned char)text[i];
	return gram;
}

static uint32_t *bucket_of(const struct secrets *s, uint64_t gram)
{
	return &s->buckets[gram * 0x9e3779b97f4a7c15U >> (64 - BUCKET_BITS)];
}

/* Backslashes are passed over, in values and in text alike, so no depth of escaping hides one. */
static unsigned char next_escaped(struct str text, size_t *at)
{
	while (*at + 1 < text.len && text.ptr[*at] == '\\')
		++*at;

	struct str rest = str_slice(text, *at, text.len);
	if (rest.len < 5 || !str_starts(rest, "u00") || !isxdigit((unsigned char)rest.ptr[3]) ||
	    !isxdigit((unsigned char)rest.ptr[4]))
		return (unsigned char)text.ptr[(*at)++];
	*at += 5;
	return (unsigned char)strtol((const char[]){rest.ptr[3], rest.ptr[4], '\0'}, NULL, 16);
}

static inline unsigned char next_char(struct str text, size_t *at)
{
	return text.ptr[*at] == '\\' ? next_escaped(text, at) : (unsigned char)text.ptr[(*at)++];
}

static bool has_gram(const struct secrets *s, uint64_t bytes)
{
	uint32_t i = *bucket_of(s, bytes);

	while (i && s->grams.items[i - 1].bytes != bytes)
		i = s->grams.items[i - 1].next;
	return i != 0;
}

static void add_value(struct secrets *s, const char *plain)
{
	size_t len = strlen(plain);

	if (len < GRAM_BYTES || s->grams.len >= MAX_GRAMS || strv_has(&s->values, plain))
		return;
	if (!s->buckets)
		s->buckets = arena_alloc(s->arena, 1U << BUCKET_BITS, sizeof(*s->buckets));

	const char *value = str_dup(s->arena, str_of(plain));
	strv_push(s->arena, &s->values, value);
	for (size_t i = 0; i + GRAM_BYTES <= len; i++) {
		uint64_t bytes = gram_at(value + i);
		uint32_t *bucket = bucket_of(s, bytes);

		if (i && has_gram(s, bytes))
			continue;
		vec_push(s->arena, &s->grams,
			 ((struct secret_gram){bytes, value + i + GRAM_BYTES, *bucket, !i}));
		*bucket = (uint32_t)s->grams.len;
	}
}

void secrets_add(struct secrets *s, struct str value)
{
	for (size_t at = 0; at < value.len;) {
		char plain[SECRET_MAX_BYTES + 1];
		size_t len = 0;

		while (at < value.len && len < SECRET_MAX_BYTES) {
			unsigned char c = next_char(value, &at);

			if (c < ' ' || c == '\\')
				break;
			plain[len++] = (char)c;
		}
		plain[len] = '\0';
		add_value(s, plain);
	}
}

/* Moves *at over as much of `expected` as the text has there, and returns how much that is. */
static size_t follow(struct str text, size_t *at, const char *expected)
{
	size_t count = 0;

	for (size_t next = *at; expected[count] && next < text.len; count++, *at = next)
		if (next_char(text, &next) != (unsigned char)expected[count])
			break;
	return count;
}

/* These two take the place after a gram, and return where its secret ends; 0 if it is in none. */
static size_t token_end(enum secret_match match, struct str text, size_t at)
{
	const char *rest = &TOKEN_PREFIX[GRAM_BYTES];
	size_t count = strlen(TOKEN_PREFIX);

	if (rest[follow(text, &at, rest)])
		return 0;
	for (size_t next = at; count < TOKEN_LENGTH && next < text.len; count++, at = next)
		if (!isxdigit(next_char(text, &next)))
			break;
	return count >= (match == MATCH_WHOLE ? TOKEN_LENGTH : SECRET_PIECE_BYTES) ? at : 0;
}

static size_t value_end(const struct secrets *s, enum secret_match match, uint64_t bytes,
			struct str text, size_t at)
{
	size_t longest = 0;

	for (uint32_t i = *bucket_of(s, bytes); i; i = s->grams.items[i - 1].next) {
		const struct secret_gram *gram = &s->grams.items[i - 1];
		size_t end = at;

		if (gram->bytes != bytes || (match == MATCH_WHOLE && !gram->first))
			continue;

		size_t count = follow(text, &end, gram->rest);
		if ((gram->first && !gram->rest[count]) ||
		    (match == MATCH_PIECES && GRAM_BYTES + count >= SECRET_PIECE_BYTES))
			longest = MAX(longest, end);
	}
	return longest;
}

bool secrets_find(const struct secrets *s, enum secret_match match, struct str text,
		  struct str *found)
{
	const uint64_t token = gram_at(TOKEN_PREFIX);
	size_t starts[GRAM_BYTES] = {0}; /* of the characters in `window` */
	uint64_t window = 0;

	for (size_t at = 0, count = 0; at < text.len;) {
		size_t next = at + 1;
		unsigned char c = (unsigned char)text.ptr[at];

		/* As next_char, but so that `at` can stay in a register. */
		if (c == '\\') {
			size_t escape = at;

			c = next_escaped(text, &escape);
			next = escape;
		}
		starts[count++ % GRAM_BYTES] = at;
		at = next;
		window = window << 8 | c;

		size_t end = window == token ? token_end(match, text, at) : 0;
		if (!end && s->buckets && *bucket_of(s, window))
			end = value_end(s, match, window, text, at);
		if (end) {
			*found = str_slice(text, starts[count % GRAM_BYTES], end);
			return true;
		}
	}
	return false;
}

struct str secrets_replace(struct arena *a, const struct secrets *s, enum secret_match match,
			   struct str text, const char *marker)
{
	struct buf clean = {a};

	for (struct str found; secrets_find(s, match, text, &found);) {
		size_t start = (size_t)(found.ptr - text.ptr);

		buf_add(&clean, str_slice(text, 0, start));
		buf_puts(&clean, marker);
		text = str_slice(text, start + found.len, text.len);
	}
	if (!clean.len)
		return text;
	buf_add(&clean, text);
	return buf_str(&clean);
}

struct str secrets_redact(struct arena *a, const struct secrets *s, struct str text)
{
	return secrets_replace(a, s, MATCH_PIECES, text, REDACTED);
}
