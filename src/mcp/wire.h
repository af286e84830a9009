/* The protocol's revisions, and what the server sends in each. Every message is one line. */
#pragma once

#include "mcp/message.h"

/* In order of age, and named for what each changes here. */
enum revision {
	REVISION_DRAFT,
	REVISION_FIRST,
	REVISION_BATCHES, /* the only one that has them */
	REVISION_STRUCTURED,
	REVISION_LAST_HANDSHAKE,
	REVISION_STATELESS, /* each request names its revision */
};

extern const char *const revision_names[];

/* Whom an answer goes to. */
struct asker {
	const char *id;		    /* as JSON, or NULL */
	const char *progress_token; /* the same */
	enum revision revision;
};

struct datum *wire_server_info(struct datum *info);
/* Adds a member, whose value is JSON already, to a serialised object. */
const char *wire_with(struct arena *a, const char *object, const char *key, const char *value);

/* `result` is a serialised object. */
const char *wire_result(struct arena *a, const struct asker *to, const char *result);
/* `data` may be NULL. */
const char *wire_error(struct arena *a, const struct asker *to, enum rpc_code code,
		       const char *text, const struct datum *data);
const char *wire_progress(struct arena *a, const struct asker *to, int step, const char *text);
