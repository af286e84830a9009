/* One run of gh. Only gh.c and outlet.c include this, so that no write can avoid the gate. */
#pragma once

#include "github/gh.h"

#define GRAPHQL_PATH "graphql"

struct exchange {
	const char *method, *path;
	const char *body; /* JSON, or NULL */
	bool writes;
	bool wants_text;
	/* If set, gh reads on to the last page, and this is called as each earlier one is the
	 * reply. */
	bool (*take_page)(void *context, struct err *e);
	void *context;
	int dropped;	   /* by a gateway */
	int64_t waited_ms; /* on rate limits, over all its attempts */
};

/* Sets what `gh` holds of the last request. */
bool exchange_run(struct gh *gh, const struct exchange *x, struct err *e);
/* After a failure: true once a rate limit has been waited out, and it may be sent again. */
bool exchange_outwait(struct gh *gh, struct exchange *x, struct err *e);
/* Before a write: keeps a long series of them within what GitHub asks for. */
bool exchange_pace(struct gh *gh, struct err *e);
/* The body of a GraphQL request. `variables` is JSON, or NULL. */
const char *exchange_graphql(struct arena *a, const char *document, const char *variables);
/* Gives `value` to `gh`, which releases it when it is closed. */
json_t *exchange_keep(struct gh *gh, json_t *value);
