/* Reading jansson values without checking each step. */
#pragma once

#include <jansson.h>

#include "base/str.h"

/* NULL or 0 when the object, the key or the type is not there. */
const char *js_get(const json_t *object, const char *key);
long long js_get_int(const json_t *object, const char *key);

const char *js_dump(struct arena *a, const json_t *value);
