/* The tool calls in flight, each with its keeper. */
#pragma once

#include "mcp/keeper.h"
#include "mcp/outbox.h"

enum {
	CALLS_MAX = 32
};

/* Starts out zeroed. */
struct calls {
	struct outbox outbox;
	struct tool_call {
		struct arena arena;
		struct asker asker;
		struct batch *batch;
		int socket;
		bool is_quick, cancelled;
		int64_t alone_until_ms;
	} items[CALLS_MAX];
	size_t len;
};

/*
 * First gives the call before it a moment to end, so that quick calls take effect in the order in
 * which they were sent, and a burst of them does not reach the limit.
 */
bool calls_start(struct calls *calls, const struct asker *asker, struct batch *batch,
		 const struct tool_line *line, struct err *e);
bool calls_include(struct calls *calls, const char *id);
/* Nothing more is sent for it. An id that is not in flight is ignored. */
void calls_cancel(struct calls *calls, const char *id);
/* Waits once, and passes on what the keepers sent. Returns whether `fd` (or -1) is readable. */
bool calls_pump(struct calls *calls, int fd, int timeout_ms);
/* Waits for the quick calls. The others get a little time, and are then ended with an error. */
void calls_drain(struct calls *calls);
