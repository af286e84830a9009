/* Reading JSON-RPC messages from a buffer. Nothing here reads a file or keeps state. */
#pragma once

#include "base/json.h"

enum {
	MESSAGE_MAX_BYTES = 4 * 1024 * 1024,
	MESSAGE_MAX_DEPTH = 32,
	BATCH_MAX_MESSAGES = 32,
};

enum rpc_code {
	RPC_PARSE_ERROR = -32700,
	RPC_INVALID_REQUEST = -32600,
	RPC_METHOD_NOT_FOUND = -32601,
	RPC_INVALID_PARAMS = -32602,
	RPC_UNSUPPORTED_VERSION = -32022,
};

enum message_kind {
	MESSAGE_REQUEST,
	MESSAGE_NOTIFICATION,
	MESSAGE_RESPONSE, /* the server asks nothing, so these are dropped */
	MESSAGE_INVALID,
};

struct message {
	enum message_kind kind;
	const char *id; /* as JSON; NULL if it has none that can be read */
	const char *method;
	json_t *params;	    /* an object, or NULL */
	enum rpc_code code; /* these two say what is invalid */
	const char *fault;
};

/* What one line held: nothing, one message, or a batch. */
struct messages {
	VEC(struct message) list;
	bool is_batch;
	json_t *root; /* owns every `method` and `params` */
};

/* Takes any bytes. What is wrong with them comes back as a MESSAGE_INVALID. */
struct messages messages_parse(struct arena *a, struct str line, bool allows_batch);
/* The refusal of a line that was too long, given as much of it as holds its id. */
struct messages messages_refuse_long(struct arena *a, struct str abridged);
void messages_release(struct messages *messages);
#define auto_messages CLEANUP(messages_release)

/* A string or an integer as JSON, as ids and progress tokens are; otherwise NULL. */
const char *message_token(struct arena *a, const json_t *value);
/* NULL unless it is a string with no NUL in it. */
const char *message_text(const json_t *value);
