#include "base/json.h"

json_t *js_parse_object(struct str text)
{
	return str_starts(text, "{") ? json_loadb(text.ptr, text.len, JSON_ALLOW_NUL, NULL) : NULL;
}

const char *js_get(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

long long js_get_int(const json_t *object, const char *key)
{
	return json_integer_value(json_object_get(object, key));
}

static int add_to_buf(const char *bytes, size_t len, void *buf)
{
	buf_add(buf, (struct str){bytes, len});
	return 0;
}

const char *js_dump(struct arena *a, const json_t *value)
{
	struct buf dumped = {a};

	json_dump_callback(value, add_to_buf, &dumped, JSON_ENCODE_ANY);
	return buf_text(&dumped);
}
