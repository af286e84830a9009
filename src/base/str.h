/* C strings, slices of bytes, lists of strings and a buffer to build them in. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

#include "base/vec.h"

/* A view of bytes that need not end in NUL. */
struct str {
	const char *ptr;
	size_t len;
};

/* Looks like a blank, and comes with pasted text or from a modifier key held too long. */
#define NO_BREAK_SPACE "\xc2\xa0"

/* For printf's "%.*s". */
#define STR_ARG(s) (int)(s).len, (s).ptr

/* Treats NULL as the empty string. */
struct str str_of(const char *text);
struct str str_slice(struct str s, size_t from, size_t to);
/* Also takes off no-break spaces. */
struct str str_trim(struct str s);
struct str str_without_bom(struct str s);
bool str_is(struct str s, const char *text);
/* One whose `ptr` is NULL, as for a missing file, equals only another such. */
bool same_content(struct str x, struct str y);
bool str_is_nocase(struct str s, const char *text);
bool str_starts(struct str s, const char *prefix);
/* Moves what precedes the next `separator` from `rest` to `token`. False once `rest` is empty. */
bool str_next(struct str *rest, char separator, struct str *token);
char *str_dup(struct arena *a, struct str s) __attribute__((returns_nonnull));

char *str_format(struct arena *a, const char *format, ...) PRINTF(2, 3)
	__attribute__((returns_nonnull));
char *str_vformat(struct arena *a, const char *format, va_list args) PRINTF(2, 0);
/* NULL equals only NULL. */
bool str_equal(const char *x, const char *y);
/* What follows `prefix` in `text`, or NULL. */
const char *str_after(const char *text, const char *prefix);
bool str_ends(const char *text, const char *suffix);
/* `text` itself if it does not hold `part`. */
const char *str_replace_first(struct arena *a, const char *text, const char *part,
			      const char *replacement);
const char *str_or(const char *text, const char *fallback);
/* The position of `text` in a NULL-terminated array, or -1. */
int str_index(const char *const *choices, const char *text);
/* Reads a whole decimal number from 0 to INT_MAX, and nothing else. */
bool str_to_int(struct str s, int *number);

/* `items` is NULL-terminated once it holds anything, so it can serve as an argv. */
typedef VEC(const char *) strv;

void strv_push(struct arena *a, strv *list, const char *text);
void strv_push_unique(struct arena *a, strv *list, const char *text);
/* Appends a NULL-terminated array, which may itself be NULL. */
void strv_extend(struct arena *a, strv *list, const char *const *texts);
bool strv_has(const strv *list, const char *text);
void strv_sort(strv *list);
/* strv_has for a sorted list, in logarithmic time. */
bool strv_has_sorted(const strv *list, const char *text);
size_t strv_count_shared(const strv *list, const strv *sorted);
/* Splits at `separator`, trims each part and drops the empty ones. */
strv strv_split(struct arena *a, const char *text, char separator);
const char *str_join(struct arena *a, const char *const *texts, const char *separator);
/* Each item with a NUL after it, and back. The unpacked items point into `packed`. */
struct str strv_pack(struct arena *a, const strv *list);
strv strv_unpack(struct arena *a, struct str packed);
/* "a, b, c and 4 more": for messages, which must stay short whatever they list. */
const char *strv_summary(struct arena *a, const strv *list);

struct buf {
	struct arena *arena;
	char *ptr;
	size_t len, cap;
};

void buf_add(struct buf *b, struct str s);
void buf_puts(struct buf *b, const char *text);
void buf_putc(struct buf *b, char c);
/* Padded with zeros to at least `digits`. */
void buf_add_int(struct buf *b, long long number, int digits);
void buf_printf(struct buf *b, const char *format, ...) PRINTF(2, 3);
void buf_clear(struct buf *b);
/* Drops all but its last `len` bytes. */
void buf_keep_last(struct buf *b, size_t len);
/* Never NULL, and always NUL-terminated. */
const char *buf_text(const struct buf *b) __attribute__((returns_nonnull));
struct str buf_str(const struct buf *b);
