#include "store/value.h"

#include <ctype.h>

/* What follows a backslash inside double quotes, and what each stands for. */
static const char ESCAPES[] = "\"\\nrt";
static const char ESCAPED[] = "\"\\\n\r\t";

/* Where the quote that opens at `at` closes; s.len if it never does. */
static size_t closing_quote(struct str s, size_t at)
{
	char quote = s.ptr[at];

	for (size_t i = at + 1; i < s.len; i++) {
		bool apostrophe =
			quote == '\'' && i + 1 < s.len && isalnum((unsigned char)s.ptr[i + 1]);

		if (quote == '"' && s.ptr[i] == '\\')
			i++;
		else if (s.ptr[i] == quote && !apostrophe)
			return i;
	}
	return s.len;
}

struct scanner {
	struct str text;
	bool unclosed[2]; /* remembered per kind of quote, to keep the scan linear */
};

/* The position after `at`, past the whole quoted run if one starts there. */
static size_t step(struct scanner *s, size_t at)
{
	char c = s->text.ptr[at];
	bool in_word = at && isalnum((unsigned char)s->text.ptr[at - 1]);

	if ((c != '"' && c != '\'') || in_word || s->unclosed[c == '"'])
		return at + 1;

	size_t end = closing_quote(s->text, at);
	s->unclosed[c == '"'] = end == s->text.len;
	return (end == s->text.len ? at : end) + 1;
}

struct str value_without_comment(struct str raw)
{
	struct scanner scanner = {raw};

	for (size_t i = 0; i < raw.len; i = step(&scanner, i))
		if (raw.ptr[i] == '#' && i && isblank((unsigned char)raw.ptr[i - 1]))
			return str_trim(str_slice(raw, 0, i));
	return str_trim(raw);
}

const char *value_decode(struct arena *a, struct str raw)
{
	struct str s = value_without_comment(raw);
	bool quoted = str_starts(s, "\"") || str_starts(s, "'");

	if (!quoted || closing_quote(s, 0) != s.len - 1)
		return str_dup(a, s);

	struct buf decoded = {a};
	for (size_t i = 1; i + 1 < s.len; i++) {
		bool backslash = s.ptr[0] == '"' && s.ptr[i] == '\\' && s.ptr[i + 1];
		const char *escape = backslash ? strchr(ESCAPES, s.ptr[i + 1]) : NULL;

		buf_add(&decoded, (struct str){escape ? &ESCAPED[escape - ESCAPES] : &s.ptr[i], 1});
		i += escape != NULL;
	}
	return buf_text(&decoded);
}

/* Splits at commas outside quotes and brackets. */
struct splitter {
	struct scanner scanner;
	size_t at;
};

/* Inside one outer pair of `brackets`, if there is one. */
static struct splitter split(const char *value, const char brackets[2])
{
	struct str s = str_trim(str_of(value));

	if (s.len >= 2 && s.ptr[0] == brackets[0] && s.ptr[s.len - 1] == brackets[1])
		s = str_slice(s, 1, s.len - 1);
	return (struct splitter){{s}};
}

static bool next_part(struct splitter *splitter, struct str *part)
{
	struct str s = splitter->scanner.text;
	size_t i = splitter->at;

	if (i >= s.len)
		return false;
	for (int depth = 0; i < s.len && (depth || s.ptr[i] != ',');
	     i = step(&splitter->scanner, i)) {
		depth += s.ptr[i] == '[' || s.ptr[i] == '{';
		depth -= depth && (s.ptr[i] == ']' || s.ptr[i] == '}');
	}
	*part = str_slice(s, splitter->at, i);
	splitter->at = i + 1;
	return true;
}

strv value_list(struct arena *a, const char *value)
{
	struct splitter splitter = split(value, "[]");
	strv items = {0};

	for (struct str part; next_part(&splitter, &part);)
		if (value_without_comment(part).len)
			strv_push(a, &items, value_decode(a, part));
	return items;
}

void value_map_add(struct arena *a, strv *map, struct str entry)
{
	struct str key;

	if (!memchr(entry.ptr, ':', entry.len) || !str_next(&entry, ':', &key))
		return;
	strv_push(a, map, value_decode(a, key));
	strv_push(a, map, value_decode(a, entry));
}

strv value_map(struct arena *a, const char *value)
{
	struct splitter splitter = split(value, "{}");
	strv map = {0};

	for (struct str part; next_part(&splitter, &part);)
		value_map_add(a, &map, part);
	return map;
}

const char *value_map_get(const strv *map, const char *key)
{
	for (size_t i = 0; i + 1 < map->len; i += 2)
		if (str_equal(map->items[i], key))
			return map->items[i + 1];
	return NULL;
}

const char *value_link(struct arena *a, const char *value)
{
	struct str s = str_trim(str_of(value));

	while (s.len >= 4 && str_starts(s, "[[") && str_is(str_slice(s, s.len - 2, s.len), "]]"))
		s = str_trim(str_slice(s, 2, s.len - 2));
	return s.len ? str_dup(a, s) : NULL;
}

static const char *quote(struct arena *a, const char *value)
{
	struct buf quoted = {a};

	buf_putc(&quoted, '"');
	for (; *value; value++) {
		const char *special = strchr(ESCAPED, *value);

		if (special)
			buf_printf(&quoted, "\\%c", ESCAPES[special - ESCAPED]);
		else
			buf_putc(&quoted, *value);
	}
	buf_putc(&quoted, '"');
	return buf_text(&quoted);
}

static bool is_blank_edged(const char *value)
{
	return !*value || str_trim(str_of(value)).len != strlen(value);
}

const char *value_encode(struct arena *a, const char *value)
{
	bool needs_quotes = is_blank_edged(value) || strpbrk(value, "\"'#\t\r\n") ||
			    strchr("|>&*[{", value[0]) || strstr(value, ": ");

	return needs_quotes ? quote(a, value) : value;
}

const char *value_of_list(struct arena *a, const char *const *items)
{
	strv spelt = {0};

	for (; items && *items; items++) {
		bool needs_quotes = is_blank_edged(*items) || strpbrk(*items, ",[]{}#\"'");

		strv_push(a, &spelt, needs_quotes ? quote(a, *items) : *items);
	}
	return str_format(a, "[%s]", str_join(a, spelt.items, ", "));
}
