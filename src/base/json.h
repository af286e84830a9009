/* Reading jansson values without checking each step. */
#pragma once

#include <jansson.h>

#include "base/str.h"

/* NULL unless `text` is one object, from its first byte. The caller releases it. */
json_t *js_parse_object(struct str text);

/* NULL or 0 when the object, the key or the type is not there. */
const char *js_get(const json_t *object, const char *key);
long long js_get_int(const json_t *object, const char *key);

const char *js_dump(struct arena *a, const json_t *value);
