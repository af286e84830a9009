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

const json_t *js_dig(const json_t *value, const char *const *keys)
{
	for (; *keys; keys++)
		value = json_object_get(value, *keys);
	return value;
}

const char *js_dump(struct arena *a, const json_t *value)
{
	struct buf dumped = {a};

	json_dump_callback(value, add_to_buf, &dumped, JSON_ENCODE_ANY);
	return buf_text(&dumped);
}

const char *js_copy(struct arena *a, const json_t *object, const char *key)
{
	const char *text = js_get(object, key);

	return text ? str_dup(a, str_of(text)) : NULL;
}

strv js_copy_list(struct arena *a, const json_t *object, const char *key)
{
	const json_t *array = json_object_get(object, key);
	strv texts = {0};

	for (size_t i = 0; i < json_array_size(array); i++)
		strv_push(a, &texts,
			  str_dup(a, str_of(json_string_value(json_array_get(array, i)))));
	return texts;
}

static void copy_value(struct arena *a, json_t *value, struct datum *to, const char *key)
{
	if (json_is_object(value))
		js_copy_members(a, value, put_object(to, key));
	else if (json_is_array(value))
		js_copy_members(a, value, put_array(to, key));
	else if (json_is_string(value))
		put_text(to, key, json_string_value(value));
	else if (json_is_integer(value))
		put_int(to, key, json_integer_value(value));
	else if (json_is_real(value))
		put_real(to, key, json_real_value(value));
	else if (json_is_boolean(value))
		put_bool(to, key, json_is_true(value));
	else
		put_null(to, key);
}

void js_copy_members(struct arena *a, json_t *from, struct datum *to)
{
	const char *key;
	json_t *value;

	json_object_foreach (from, key, value)
		copy_value(a, value, to, str_dup(a, str_of(key)));
	for (size_t i = 0; i < json_array_size(from); i++)
		copy_value(a, json_array_get(from, i), to, NULL);
}
