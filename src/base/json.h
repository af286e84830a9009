/* Building and reading jansson values without checking each step. */
#pragma once

#include <jansson.h>

#include "base/str.h"

/* Never fails: bytes that are not UTF-8 are replaced. */
json_t *js_text(struct str text);

/* Leaves the key out when `text` is NULL. */
void js_put(json_t *object, const char *key, const char *text);
void js_put_int(json_t *object, const char *key, long long number);
void js_put_bool(json_t *object, const char *key, bool value);
void js_put_list(json_t *object, const char *key, const char *const *texts);

/* Each returns the new, empty value, which its container owns. */
json_t *js_put_object(json_t *object, const char *key);
json_t *js_put_array(json_t *object, const char *key);
json_t *js_push_object(json_t *array);

/* NULL or 0 when the object, the key or the type is not there. */
const char *js_get(const json_t *object, const char *key);
long long js_get_int(const json_t *object, const char *key);

const char *js_dump(struct arena *a, const json_t *value, size_t flags);
