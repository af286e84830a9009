/* Reading jansson values without checking each step. */
#pragma once

#include <jansson.h>

#include "base/datum.h"

/* NULL unless `text` is one object, from its first byte. The caller releases it. */
json_t *js_parse_object(struct str text);

/* NULL or 0 when the object, the key or the type is not there. */
const char *js_get(const json_t *object, const char *key);
long long js_get_int(const json_t *object, const char *key);
/* What the keys lead to, each inside the one before; or NULL. */
const json_t *js_dig(const json_t *value, const char *const *keys);

const char *js_dump(struct arena *a, const json_t *value);
/* Copies of texts, which outlive the value. NULL or empty when they are not there. */
const char *js_copy(struct arena *a, const json_t *object, const char *key);
strv js_copy_list(struct arena *a, const json_t *object, const char *key);
/* Appends a copy of each member of an object or an array. `a` holds the keys. */
void js_copy_members(struct arena *a, json_t *from, struct datum *to);
