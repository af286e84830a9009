#include "base/json.h"

#include "base/text.h"

json_t *js_text(struct str text)
{
	auto_arena struct arena scratch = {0};
	json_t *value = json_stringn(text.ptr ? text.ptr : "", text.len);

	return value ? value : json_string(text_repair(&scratch, text));
}

void js_put(json_t *object, const char *key, const char *text)
{
	if (text)
		json_object_set_new(object, key, js_text(str_of(text)));
}

void js_put_int(json_t *object, const char *key, long long number)
{
	json_object_set_new(object, key, json_integer(number));
}

void js_put_bool(json_t *object, const char *key, bool value)
{
	json_object_set_new(object, key, json_boolean(value));
}

void js_put_list(json_t *object, const char *key, const char *const *texts)
{
	json_t *array = js_put_array(object, key);

	for (; texts && *texts; texts++)
		json_array_append_new(array, js_text(str_of(*texts)));
}

json_t *js_put_object(json_t *object, const char *key)
{
	json_object_set_new(object, key, json_object());
	return json_object_get(object, key);
}

json_t *js_put_array(json_t *object, const char *key)
{
	json_object_set_new(object, key, json_array());
	return json_object_get(object, key);
}

json_t *js_push_object(json_t *array)
{
	json_array_append_new(array, json_object());
	return json_array_get(array, json_array_size(array) - 1);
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

const char *js_dump(struct arena *a, const json_t *value, size_t flags)
{
	struct buf dumped = {a};

	json_dump_callback(value, add_to_buf, &dumped, flags | JSON_ENCODE_ANY);
	return text_inert_json(a, buf_str(&dumped));
}
