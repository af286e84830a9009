/* The spelling of frontmatter values. It resembles YAML but is not: see docs/format.md. */
#pragma once

#include "base/str.h"

/* `raw` without its comment and outer blanks. */
struct str value_without_comment(struct str raw);
const char *value_decode(struct arena *a, struct str raw);
/* The items of "[a, b]" or "a, b", decoded. Takes the result of value_decode. */
strv value_list(struct arena *a, const char *value);
/* The entries of "{k: v}" as keys and values in turn. */
strv value_map(struct arena *a, const char *value);
/* Adds the key and value of "k: v" to `map`; ignores an entry with no colon. */
void value_map_add(struct arena *a, strv *map, struct str entry);
const char *value_map_get(const strv *map, const char *key);
/* The target of "[[target]]", however often it is wrapped; NULL if there is none. */
const char *value_link(struct arena *a, const char *value);

const char *value_encode(struct arena *a, const char *value);
/* "[a, b]", to be encoded like any other value. */
const char *value_of_list(struct arena *a, const char *const *items);
