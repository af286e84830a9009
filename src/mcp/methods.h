/* Answering each kind of message. */
#pragma once

#include "mcp/calls.h"

struct session {
	struct calls calls;
	enum revision revision; /* from `initialize`, for requests that name none */
	bool in_run;
};

/* Returns the response, or NULL if there is none or a keeper will send it. */
const char *methods_answer(struct arena *a, struct session *session, struct batch *batch,
			   const struct message *message);
