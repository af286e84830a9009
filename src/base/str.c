#include "base/str.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <strings.h>
#include <sys/param.h>

enum {
	SUMMARY_ITEMS = 8
};

struct str str_of(const char *text)
{
	return text ? (struct str){text, strlen(text)} : (struct str){"", 0};
}

struct str str_slice(struct str s, size_t from, size_t to)
{
	return (struct str){s.ptr + from, to - from};
}

struct str str_trim(struct str s)
{
	for (;;) {
		if (s.len && isspace((unsigned char)s.ptr[0]))
			s = str_slice(s, 1, s.len);
		else if (s.len && isspace((unsigned char)s.ptr[s.len - 1]))
			s.len--;
		else if (str_starts(s, NO_BREAK_SPACE))
			s = str_slice(s, 2, s.len);
		else if (s.len >= 2 && str_is(str_slice(s, s.len - 2, s.len), NO_BREAK_SPACE))
			s.len -= 2;
		else
			return s;
	}
}

struct str str_without_bom(struct str s)
{
	static const char MARK[] = "\xef\xbb\xbf";

	return str_starts(s, MARK) ? str_slice(s, strlen(MARK), s.len) : s;
}

bool str_is(struct str s, const char *text)
{
	return (!s.len || *s.ptr == *text) && s.len == strlen(text) && str_starts(s, text);
}

bool same_content(struct str x, struct str y)
{
	if (!x.ptr || !y.ptr)
		return x.ptr == y.ptr;
	return x.len == y.len && memcmp(x.ptr, y.ptr, x.len) == 0;
}

bool str_is_nocase(struct str s, const char *text)
{
	return s.len == strlen(text) && (!s.len || strncasecmp(s.ptr, text, s.len) == 0);
}

bool str_starts(struct str s, const char *prefix)
{
	size_t len = strlen(prefix);

	return s.len >= len && (!len || memcmp(s.ptr, prefix, len) == 0);
}

bool str_next(struct str *rest, char separator, struct str *token)
{
	if (!rest->len)
		return false;

	const char *found = memchr(rest->ptr, separator, rest->len);
	size_t len = found ? (size_t)(found - rest->ptr) : rest->len;
	*token = str_slice(*rest, 0, len);
	*rest = str_slice(*rest, found ? len + 1 : len, rest->len);
	return true;
}

char *str_dup(struct arena *a, struct str s)
{
	char *copy = arena_alloc(a, s.len + 1, 1);

	if (s.len)
		memcpy(copy, s.ptr, s.len);
	return copy;
}

char *str_vformat(struct arena *a, const char *format, va_list args)
{
	char small[8192]; /* glibc counts what does not fit a byte at a time */
	va_list again;

	va_copy(again, args);
	int printed = vsnprintf(small, sizeof(small), format, args);
	size_t len = printed < 0 ? 0 : (size_t)printed;
	char *text = arena_alloc(a, len + 1, 1);
	if (len < sizeof(small))
		memcpy(text, small, len);
	else
		vsnprintf(text, len + 1, format, again);
	va_end(again);
	return text;
}

char *str_format(struct arena *a, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *text = str_vformat(a, format, args);
	va_end(args);
	return text;
}

bool str_equal(const char *x, const char *y)
{
	return x && y ? strcmp(x, y) == 0 : x == y;
}

const char *str_after(const char *text, const char *prefix)
{
	size_t len = strlen(prefix);

	return text && strncmp(text, prefix, len) == 0 ? text + len : NULL;
}

bool str_ends(const char *text, const char *suffix)
{
	size_t len = strlen(text);
	size_t suffix_len = strlen(suffix);

	return len >= suffix_len && strcmp(text + len - suffix_len, suffix) == 0;
}

const char *str_replace_first(struct arena *a, const char *text, const char *part,
			      const char *replacement)
{
	const char *at = strstr(text, part);

	return at ? str_format(a, "%.*s%s%s", (int)(at - text), text, replacement,
			       at + strlen(part))
		  : text;
}

const char *str_or(const char *text, const char *fallback)
{
	return text ? text : fallback;
}

int str_index(const char *const *choices, const char *text)
{
	for (int i = 0; choices && choices[i]; i++)
		if (str_equal(choices[i], text))
			return i;
	return -1;
}

bool str_to_int(struct str s, int *number)
{
	long long value = 0;

	for (size_t i = 0; i < s.len; i++) {
		if (!isdigit((unsigned char)s.ptr[i]))
			return false;
		value = value * 10 + (s.ptr[i] - '0');
		if (value > INT_MAX)
			return false;
	}
	if (s.len)
		*number = (int)value;
	return s.len > 0;
}

void strv_push(struct arena *a, strv *list, const char *text)
{
	vec_push(a, list, text);
}

void strv_push_unique(struct arena *a, strv *list, const char *text)
{
	if (!strv_has(list, text))
		strv_push(a, list, text);
}

void strv_extend(struct arena *a, strv *list, const char *const *texts)
{
	for (; texts && *texts; texts++)
		strv_push(a, list, *texts);
}

bool strv_has(const strv *list, const char *text)
{
	return str_index(list->items, text) >= 0;
}

static int compare_texts(const void *x, const void *y)
{
	return strcmp(*(const char *const *)x, *(const char *const *)y);
}

void strv_sort(strv *list)
{
	vec_sort(list, compare_texts);
}

bool strv_has_sorted(const strv *list, const char *text)
{
	return list->len && bsearch(&text, list->items, list->len, sizeof(text), compare_texts);
}

size_t strv_count_shared(const strv *list, const strv *sorted)
{
	size_t count = 0;

	vec_each (text, list)
		count += strv_has_sorted(sorted, *text);
	return count;
}

struct str strv_pack(struct arena *a, const strv *list)
{
	struct buf packed = {a};

	vec_each (item, list)
		buf_add(&packed, (struct str){*item, strlen(*item) + 1});
	return buf_str(&packed);
}

strv strv_unpack(struct arena *a, struct str packed)
{
	strv list = {0};

	for (struct str item; str_next(&packed, '\0', &item);)
		strv_push(a, &list, item.ptr);
	return list;
}

strv strv_split(struct arena *a, const char *text, char separator)
{
	strv parts = {0};
	struct str part;

	for (struct str rest = str_of(text); str_next(&rest, separator, &part);)
		if (str_trim(part).len)
			strv_push(a, &parts, str_dup(a, str_trim(part)));
	return parts;
}

const char *str_join(struct arena *a, const char *const *texts, const char *separator)
{
	struct buf joined = {a};

	for (size_t i = 0; texts && texts[i]; i++) {
		buf_puts(&joined, i ? separator : "");
		buf_puts(&joined, texts[i]);
	}
	return buf_text(&joined);
}

const char *strv_summary(struct arena *a, const strv *list)
{
	struct buf summary = {a};

	for (size_t i = 0; i < list->len && i < SUMMARY_ITEMS; i++)
		buf_printf(&summary, "%s%s", i ? ", " : "", list->items[i]);
	if (list->len > SUMMARY_ITEMS)
		buf_printf(&summary, " and %zu more", list->len - SUMMARY_ITEMS);
	return buf_text(&summary);
}

void buf_add(struct buf *b, struct str s)
{
	if (!s.len)
		return;
	if (!b->ptr || b->len + s.len >= b->cap) {
		b->cap = MAX(2 * b->cap, b->len + s.len + s.len / 8 + 64);
		char *grown = arena_alloc(b->arena, b->cap, 1);
		if (b->ptr)
			memcpy(grown, b->ptr, b->len);
		b->ptr = grown;
	}
	memcpy(b->ptr + b->len, s.ptr, s.len);
	b->len += s.len;
	b->ptr[b->len] = '\0';
}

void buf_puts(struct buf *b, const char *text)
{
	buf_add(b, str_of(text));
}

void buf_putc(struct buf *b, char c)
{
	if (b->ptr && b->len + 1 < b->cap) {
		b->ptr[b->len++] = c;
		b->ptr[b->len] = '\0';
	} else {
		buf_add(b, (struct str){&c, 1});
	}
}

void buf_add_int(struct buf *b, long long number, int digits)
{
	unsigned long long rest =
		number < 0 ? 0 - (unsigned long long)number : (unsigned long long)number;
	char text[24];
	size_t start = sizeof(text);

	for (; start > 1 && (rest || digits > 0); rest /= 10, digits--)
		text[--start] = (char)('0' + rest % 10);
	if (number < 0)
		text[--start] = '-';
	buf_add(b, (struct str){text + start, sizeof(text) - start});
}

void buf_printf(struct buf *b, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	buf_puts(b, str_vformat(b->arena, format, args));
	va_end(args);
}

void buf_clear(struct buf *b)
{
	b->len = 0;
	if (b->ptr)
		b->ptr[0] = '\0';
}

void buf_keep_last(struct buf *b, size_t len)
{
	if (len < b->len)
		memmove(b->ptr, b->ptr + b->len - len, len + 1);
	b->len = len;
}

const char *buf_text(const struct buf *b)
{
	return b->ptr ? b->ptr : "";
}

struct str buf_str(const struct buf *b)
{
	return (struct str){buf_text(b), b->len};
}
