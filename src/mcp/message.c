#include "mcp/message.h"

const char *message_token(struct arena *a, const json_t *value)
{
	return json_is_string(value) || json_is_integer(value) ? js_dump(a, value) : NULL;
}

const char *message_text(const json_t *value)
{
	const char *text = json_string_value(value);

	return text && strlen(text) == json_string_length(value) ? text : NULL;
}

static struct message invalid(const char *id, enum rpc_code code, const char *fault)
{
	return (struct message){MESSAGE_INVALID, id, .code = code, .fault = fault};
}

static bool nests_within(json_t *value, int levels)
{
	const char *key;
	json_t *member;

	if (!levels)
		return !json_is_object(value) && !json_is_array(value);
	json_object_foreach (value, key, member)
		if (!nests_within(member, levels - 1))
			return false;
	for (size_t i = 0; i < json_array_size(value); i++)
		if (!nests_within(json_array_get(value, i), levels - 1))
			return false;
	return true;
}

static struct message read_message(struct arena *a, json_t *object)
{
	const json_t *given_id = json_object_get(object, "id");
	const char *id = message_token(a, given_id);
	const char *method = message_text(json_object_get(object, "method"));
	json_t *params = json_object_get(object, "params");

	if (!str_equal(message_text(json_object_get(object, "jsonrpc")), "2.0"))
		return invalid(id, RPC_INVALID_REQUEST,
			       "a message is an object with \"jsonrpc\": \"2.0\"");
	if (!method && (json_object_get(object, "result") || json_object_get(object, "error")))
		return (struct message){MESSAGE_RESPONSE};
	if (!method)
		return invalid(id, RPC_INVALID_REQUEST, "`method` must be a string");
	if (given_id && !id)
		return invalid(NULL, RPC_INVALID_REQUEST, "`id` must be a string or an integer");
	if (id && !nests_within(object, MESSAGE_MAX_DEPTH))
		return invalid(id, RPC_INVALID_REQUEST,
			       str_format(a, "the message nests deeper than the limit of %d",
					  MESSAGE_MAX_DEPTH));
	if (id && params && !json_is_object(params) && !json_is_null(params))
		return invalid(id, RPC_INVALID_PARAMS, "`params` must be an object");
	return (struct message){id ? MESSAGE_REQUEST : MESSAGE_NOTIFICATION, id, method,
				json_is_object(params) ? params : NULL};
}

/*
 * Without its id, the sender of a refused request waits for an answer until it times out. So this
 * blanks what jansson refuses and clients do send: broken UTF-8 and halves of surrogate pairs.
 */
static const char *salvage_id(struct arena *a, struct str line)
{
	char *bytes = str_dup(a, line);

	for (size_t i = 0; i < line.len; i++) {
		if ((unsigned char)bytes[i] > 0x7f)
			bytes[i] = '?';
		else if (i && bytes[i - 1] == '\\' && bytes[i] == 'u')
			bytes[i] = 't';
	}

	json_auto_t *object = json_loadb(bytes, line.len, 0, NULL);
	return message_token(a, json_object_get(object, "id"));
}

static struct messages only(struct arena *a, struct message message, json_t *root)
{
	struct messages messages = {.root = root};

	vec_push(a, &messages.list, message);
	return messages;
}

static const char *too_long(struct arena *a)
{
	return str_format(a, "the message is over the limit of %d MiB; send less",
			  MESSAGE_MAX_BYTES >> 20);
}

struct messages messages_refuse_long(struct arena *a, struct str abridged)
{
	return only(a, invalid(salvage_id(a, abridged), RPC_INVALID_REQUEST, too_long(a)), NULL);
}

static struct messages read_batch(struct arena *a, json_t *root)
{
	struct messages messages = {.is_batch = true, .root = root};
	size_t count = json_array_size(root);

	if (!count || count > BATCH_MAX_MESSAGES)
		return only(a,
			    invalid(NULL, RPC_INVALID_REQUEST,
				    str_format(a, "a batch holds from 1 to %d messages",
					       BATCH_MAX_MESSAGES)),
			    root);
	for (size_t i = 0; i < count; i++)
		vec_push(a, &messages.list, read_message(a, json_array_get(root, i)));
	return messages;
}

struct messages messages_parse(struct arena *a, struct str line, bool allows_batch)
{
	json_error_t error;

	if (line.len > MESSAGE_MAX_BYTES)
		return messages_refuse_long(a, str_of(""));
	line = str_trim(str_without_bom(line));
	if (!line.len)
		return (struct messages){0};

	json_t *root = json_loadb(line.ptr, line.len, JSON_DECODE_ANY | JSON_ALLOW_NUL, &error);
	if (!root)
		return only(a,
			    invalid(salvage_id(a, line), RPC_PARSE_ERROR,
				    str_format(a, "a message is JSON on one line: %s", error.text)),
			    NULL);
	return allows_batch && json_is_array(root) ? read_batch(a, root)
						   : only(a, read_message(a, root), root);
}

void messages_release(struct messages *messages)
{
	json_decref(messages->root);
	messages->root = NULL;
}
