/*
 * The one way to reach GitHub: `gh api`, with the user's own login. This half only reads. Writes go
 * through the disclosure gate, github/outlet.h.
 */
#pragma once

#include "base/json.h"
#include "store/workspace.h"

enum gh_failure {
	GH_OK,
	GH_WITHHELD, /* dacli did not send it */
	GH_NO_PROGRAM,
	GH_NO_LOGIN,
	GH_FORBIDDEN,
	GH_NOT_FOUND, /* or hidden from this login */
	GH_GONE,
	GH_MOVED,
	GH_REJECTED, /* understood and refused: `status` and `reply` say why */
	GH_RATE_LIMITED,
	GH_UNREACHABLE, /* nothing was changed */
	GH_REPLY_LOST,	/* of a write, which may have happened: look before sending it again */
};

/* Set `ws`, zero the rest, and declare it auto_gh. Replies live until it is closed. */
struct gh {
	struct workspace *ws;

	/* Of the last request. */
	enum gh_failure failure;
	int status;
	const json_t *reply; /* also of a failure; NULL if it was not JSON */
	struct str headers, text;

	int writes;
	int64_t next_write_ms;
	json_t *kept;
	const char *login;
	const char *host; /* NULL for gh's default */
	bool knows_host;
	const char *permitted_repo; /* see link_turn_to */
};

void gh_close(struct gh *gh);
#define auto_gh CLEANUP(gh_close)

#define PUBLIC_HOST "github.com"

/* For the requests that follow. */
void gh_turn_to(struct gh *gh, const char *host);
/* Whether the user has chosen it, by a login or GH_HOST. Nothing is sent to any other. */
bool gh_knows_host(struct workspace *ws, const char *host);

/* For a value in a path or a query. Slashes stay. */
const char *gh_escape(struct arena *a, const char *value);
/* A header of the last reply, or NULL. */
const char *gh_header(const struct gh *gh, const char *name);

/* Paths are as "repos/o/n/issues?state=all". gh follows a redirect, so check what came back. */
bool gh_get(struct gh *gh, const char *path, const json_t **reply, struct err *e);
/* For what is not JSON, such as a log. */
bool gh_get_text(struct gh *gh, const char *path, struct str *text, struct err *e);
/*
 * The items of all pages as one array, or a failure: never a part. `member` names the array in
 * each page, or is NULL where the page is the array.
 */
bool gh_list(struct gh *gh, const char *path, const char *member, const json_t **items,
	     struct err *e);
/* The same for a long list. An item lives only during its visit; act on none before the end. */
typedef void gh_visitor(void *context, const json_t *item);
bool gh_each(struct gh *gh, const char *path, const char *member, gh_visitor *visit, void *context,
	     struct err *e);

/* A GraphQL query, never a mutation. Values go in `variables`, which may be NULL. */
bool gh_query(struct gh *gh, const char *query, const struct datum *variables, const json_t **data,
	      struct err *e);
/*
 * All the `nodes` of a connection. The query takes `$after: String`, and asks for `pageInfo {
 * hasNextPage endCursor }` at `route`, the keys that lead from `data` to the connection.
 */
bool gh_query_list(struct gh *gh, const char *query, const struct datum *variables,
		   const char *const *route, const json_t **nodes, struct err *e);

/* Who is logged in; asked once. Empty for an app's token, which is no user. */
bool gh_login(struct gh *gh, const char **login, struct err *e);
/* As "2.23.0". */
bool gh_version(struct gh *gh, const char **version, struct err *e);
