/* Picking some keys out of a vendor's settings file. */
#pragma once

#include "base/err.h"
#include "base/str.h"

/* `path` ends in .json or .toml, which says how to read `text`. */
bool settings_filter(struct arena *a, const char *path, struct str text, const strv *keys,
		     struct str *kept, struct err *e);
/* Without the comments and trailing commas that several CLIs allow. */
struct str strict_json(struct arena *a, struct str text);
/* Pairs of a key, whole and joined by dots, and its string as written between the quotes. */
strv toml_strings(struct arena *a, struct str text);
/* A statement ends at the first line break outside strings and brackets. */
size_t toml_statement_length(struct str s);
