/* Text from people and agents: checking it, and making it safe to show or to pass on. */
#pragma once

#include "base/str.h"

bool text_is_utf8(struct str text);
/* Whether it holds no line break or other control character, tabs aside. */
bool text_is_line(struct str text);
/* Replaces bytes that are not UTF-8, and NULs, with U+FFFD. */
const char *text_repair(struct arena *a, struct str text);
/* Drops the escapes that set colours and styles, and keeps any other. */
const char *text_without_colours(struct arena *a, const char *text);

enum text_shape {
	TEXT_ONE_LINE, /* line breaks and tabs become spaces */
	TEXT_MANY_LINES,
};

/* Appends `text` with whatever a terminal would act on spelt out, as in \x1b. */
void text_add_inert(struct buf *out, struct str text, enum text_shape shape);
const char *text_inert(struct arena *a, struct str text, enum text_shape shape);
/* The same for serialised JSON, whose values it leaves as they are. */
const char *text_inert_json(struct arena *a, struct str json);

/* In terminal columns. */
size_t text_width(struct str text);
/* The longest start of `text` that fits in `columns`. */
struct str text_fit(struct str text, size_t columns);
/* The first letter of a script such as Chinese, which needs no spaces; or nothing, at the end. */
struct str text_find_wide_letter(struct str text);
/* One inert line of at most `columns`, ending in "..." if it was cut. */
const char *text_excerpt(struct arena *a, struct str text, size_t columns);

/* "s", unless `count` is 1. */
const char *text_plural(size_t count);

/* The file name that format 0 derives from a title. */
const char *text_slug(struct arena *a, const char *title);
/* The candidate that `typed` is most likely a slip for, or NULL. */
const char *text_closest(const char *typed, const char *const *candidates);
/* One shell word, quoted only if it needs to be. */
const char *text_shell_word(struct arena *a, const char *text);
