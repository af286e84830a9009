#include "base/text.h"

#include <ctype.h>
#include <stdint.h>
#include <sys/param.h>
#include <utf8proc.h>

enum {
	INVALID = -1,
	SLUG_MAX_BYTES = 80,
	TYPO_MAX_EDITS = 2,
	TYPO_MAX_BYTES = 64,
};

static const char REPLACEMENT[] = "\xef\xbf\xbd";

struct character {
	int32_t code; /* INVALID for a byte that is not UTF-8 */
	struct str bytes;
};

static bool next_character(struct str *rest, struct character *c)
{
	if (!rest->len)
		return false;

	utf8proc_ssize_t len = 1;
	c->code = (unsigned char)rest->ptr[0];
	if (c->code >= 0x80)
		len = utf8proc_iterate((const uint8_t *)rest->ptr, (ssize_t)rest->len, &c->code);
	if (len < 1) {
		len = 1;
		c->code = INVALID;
	}
	c->bytes = str_slice(*rest, 0, (size_t)len);
	*rest = str_slice(*rest, (size_t)len, rest->len);
	return true;
}

static bool is_control(int32_t code)
{
	return (code >= 0 && code < 0x20) || (code >= 0x7f && code < 0xa0) || code == 0x2028 ||
	       code == 0x2029;
}

/* These reorder what follows them, so a line can be made to read as something else. */
static bool overrides_direction(int32_t code)
{
	return (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

bool text_is_utf8(struct str text)
{
	for (struct character c; next_character(&text, &c);)
		if (c.code == INVALID)
			return false;
	return true;
}

bool text_is_line(struct str text)
{
	for (struct character c; next_character(&text, &c);)
		if (is_control(c.code) && c.code != '\t')
			return false;
	return true;
}

const char *text_repair(struct arena *a, struct str text)
{
	struct buf repaired = {a};
	struct str rest = text;

	for (struct character c; next_character(&rest, &c);) {
		if (c.code != INVALID && c.code)
			continue;
		buf_add(&repaired, str_slice(text, 0, (size_t)(c.bytes.ptr - text.ptr)));
		buf_puts(&repaired, REPLACEMENT);
		text = rest;
	}
	buf_add(&repaired, text);
	return buf_text(&repaired);
}

const char *text_without_colours(struct arena *a, const char *text)
{
	struct buf plain = {a};

	while (*text) {
		const char *codes = str_after(text, "\033[");
		const char *end = codes ? codes + strspn(codes, "0123456789;:") : NULL;

		/* GCC and grep follow each colour with K, and terminfo's reset starts with (B. */
		if (end && (*end == 'm' || *end == 'K'))
			text = end + 1;
		else if (str_after(text, "\033(B"))
			text = str_after(text, "\033(B");
		else
			buf_putc(&plain, *text++);
	}
	return buf_text(&plain);
}

/* How much printable ASCII it starts with. That is most of any text, and needs no decoding. */
static size_t plain_length(struct str text)
{
	size_t len = 0;

	while (len < text.len && text.ptr[len] >= ' ' && text.ptr[len] <= '~')
		len++;
	return len;
}

static struct str *copy_plain(struct buf *out, struct str *rest)
{
	size_t len = plain_length(*rest);

	buf_add(out, str_slice(*rest, 0, len));
	*rest = str_slice(*rest, len, rest->len);
	return rest;
}

void text_add_inert(struct buf *out, struct str text, enum text_shape shape)
{
	for (struct character c; text.len && next_character(copy_plain(out, &text), &c);) {
		if (c.code == '\r' && str_starts(text, "\n"))
			continue;
		if (c.code == '\n' || c.code == '\t')
			buf_add(out, shape == TEXT_ONE_LINE ? str_of(" ") : c.bytes);
		else if (c.code == INVALID)
			buf_puts(out, REPLACEMENT);
		else if (is_control(c.code) || overrides_direction(c.code))
			buf_printf(out, c.code < 0x100 ? "\\x%02x" : "\\u%04x", (unsigned)c.code);
		else
			buf_add(out, c.bytes);
	}
}

const char *text_inert(struct arena *a, struct str text, enum text_shape shape)
{
	struct buf inert = {a};

	text_add_inert(&inert, text, shape);
	return buf_text(&inert);
}

const char *text_inert_json(struct arena *a, struct str json)
{
	struct buf inert = {a};

	for (struct character c; next_character(&json, &c);) {
		if (c.code != '\n' && (is_control(c.code) || overrides_direction(c.code)))
			buf_printf(&inert, "\\u%04x", (unsigned)c.code);
		else
			buf_add(&inert, c.bytes);
	}
	return buf_text(&inert);
}

static size_t character_width(const struct character *c)
{
	return c->code < 0x80 ? 1 : (size_t)utf8proc_charwidth(c->code);
}

struct str text_find_wide_letter(struct str text)
{
	for (struct character c; next_character(&text, &c);)
		if (c.code >= 0x80 && utf8proc_charwidth(c.code) == 2 &&
		    utf8proc_category(c.code) == UTF8PROC_CATEGORY_LO)
			return c.bytes;
	return text;
}

size_t text_width(struct str text)
{
	size_t width = plain_length(text);

	text = str_slice(text, width, text.len);
	for (struct character c; next_character(&text, &c);)
		width += character_width(&c);
	return width;
}

struct str text_fit(struct str text, size_t columns)
{
	struct str rest = text;
	size_t width = 0;

	for (struct character c; next_character(&rest, &c);) {
		width += character_width(&c);
		if (width > columns)
			return str_slice(text, 0, (size_t)(c.bytes.ptr - text.ptr));
	}
	return text;
}

const char *text_excerpt(struct arena *a, struct str text, size_t columns)
{
	struct str enough = text_fit(str_trim(text), columns + 2); /* the next may be wide */
	struct str line = str_of(text_inert(a, enough, TEXT_ONE_LINE));

	if (text_width(line) <= columns)
		return line.ptr;
	return str_format(a, "%.*s...", STR_ARG(text_fit(line, columns - 3)));
}

const char *text_plural(size_t count)
{
	return count == 1 ? "" : "s";
}

static uint32_t fnv1a(const char *text)
{
	uint32_t hash = 2166136261U;

	for (; *text; text++)
		hash = (hash ^ (unsigned char)*text) * 16777619U;
	return hash;
}

const char *text_slug(struct arena *a, const char *title)
{
	/* Folding first keeps accented words readable: "Café größe" gives cafe-grosse. */
	const utf8proc_option_t fold = UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT |
				       UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK;
	uint8_t *folded = NULL;
	struct buf slug = {a};
	bool gap = false;

	utf8proc_map((const uint8_t *)title, 0, &folded, fold);
	for (const uint8_t *p = folded; p && *p; p++) {
		if (isalnum(*p)) {
			buf_puts(&slug, gap && slug.len ? "-" : "");
			buf_putc(&slug, (char)tolower(*p));
		}
		gap = !isalnum(*p);
	}
	free(folded);

	if (!slug.len)
		return str_format(a, "u%08x", fnv1a(title));
	if (slug.len > SLUG_MAX_BYTES) {
		char *dash = memrchr(slug.ptr, '-', SLUG_MAX_BYTES);

		*(dash ? dash : slug.ptr + SLUG_MAX_BYTES) = '\0';
	}
	return slug.ptr;
}

/* Insertions, deletions, replacements and swaps of neighbours, each costing one. */
static size_t edit_distance(struct str x, struct str y)
{
	uint8_t cost[TYPO_MAX_BYTES + 1][TYPO_MAX_BYTES + 1];

	if (MAX(x.len, y.len) > MIN(MIN(x.len, y.len) + TYPO_MAX_EDITS, TYPO_MAX_BYTES))
		return SIZE_MAX;
	for (size_t i = 0; i <= x.len; i++) {
		for (size_t j = 0; j <= y.len; j++) {
			if (!i || !j) {
				cost[i][j] = (uint8_t)(i + j);
				continue;
			}
			int best = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1,
				       cost[i - 1][j - 1] + (x.ptr[i - 1] != y.ptr[j - 1]));
			if (i > 1 && j > 1 && x.ptr[i - 1] == y.ptr[j - 2] &&
			    x.ptr[i - 2] == y.ptr[j - 1])
				best = MIN(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = (uint8_t)best;
		}
	}
	return cost[x.len][y.len];
}

const char *text_closest(const char *typed, const char *const *candidates)
{
	const char *closest = NULL;
	size_t least = strlen(typed) > 4 ? TYPO_MAX_EDITS + 1 : TYPO_MAX_EDITS;

	for (; candidates && *candidates; candidates++) {
		bool abbreviates = strlen(typed) > 2 && str_after(*candidates, typed);
		size_t distance =
			abbreviates ? 1 : edit_distance(str_of(typed), str_of(*candidates));

		if (distance < least) {
			least = distance;
			closest = *candidates;
		}
	}
	return closest;
}

const char *text_shell_word(struct arena *a, const char *text)
{
	struct buf quoted = {a};
	bool plain = *text;

	buf_putc(&quoted, '\'');
	for (const char *p = text; *p; p++) {
		plain = plain && (isalnum((unsigned char)*p) || strchr("_-./:=@,+", *p));
		buf_add(&quoted, *p == '\'' ? str_of("'\\''") : (struct str){p, 1});
	}
	buf_putc(&quoted, '\'');
	return plain ? text : buf_text(&quoted);
}
