/* A line from an MCP client is messages, each either well formed or with its fault named. */
#include "fuzz.h"
#include "mcp/message.h"

static void check(const struct messages *messages)
{
	assert(messages->list.len <= BATCH_MAX_MESSAGES);
	vec_each (message, &messages->list) {
		assert(message->kind != MESSAGE_INVALID || message->fault);
		assert(message->kind != MESSAGE_REQUEST || (message->id && message->method));
	}
}

void fuzz(struct arena *a, struct str input)
{
	auto_messages struct messages parsed = messages_parse(a, input, true);
	auto_messages struct messages refused = messages_refuse_long(a, input);

	check(&parsed);
	check(&refused);
}
