#include "github/gh.h"

#include <ctype.h>

#include "github/exchange.h"

enum {
	PAGE_SIZE = 100, /* the most that GitHub gives */
	MAX_PAGES = 1000,
};

void gh_close(struct gh *gh)
{
	json_decref(gh->kept);
	gh->kept = NULL;
	gh->reply = NULL;
}

void gh_turn_to(struct gh *gh, const char *host)
{
	if (str_equal(gh->host, host))
		return;
	gh->host = host;
	gh->knows_host = false;
	gh->login = gh->permitted_repo = NULL;
}

const char *gh_escape(struct arena *a, const char *value)
{
	struct buf escaped = {a};

	for (const char *c = value; *c; c++)
		if (isalnum((unsigned char)*c) || strchr("-._~/", *c))
			buf_putc(&escaped, *c);
		else
			buf_printf(&escaped, "%%%02X", (unsigned char)*c);
	return buf_text(&escaped);
}

/* GitHub's gateways drop a request now and then, and a read is safe to repeat. */
static bool ask(struct gh *gh, struct exchange *x, struct err *e)
{
	while (!exchange_run(gh, x, e))
		if (!(gh->failure == GH_UNREACHABLE && gh->status && !x->dropped++) &&
		    !exchange_outwait(gh, x, e))
			return false;
	return true;
}

bool gh_get(struct gh *gh, const char *path, const json_t **reply, struct err *e)
{
	bool ok = ask(gh, &(struct exchange){"GET", path}, e);

	*reply = ok ? gh->reply : NULL;
	return ok;
}

bool gh_get_text(struct gh *gh, const char *path, struct str *text, struct err *e)
{
	bool ok = ask(gh, &(struct exchange){"GET", path, .wants_text = true}, e);

	*text = ok ? gh->text : str_of("");
	return ok;
}

static bool incomplete(struct gh *gh, const char *what, int pages, struct err *e)
{
	gh->failure = GH_REJECTED;
	if (pages > MAX_PAGES)
		return err_set(e, ERR_REFUSED,
			       "%s has over %d pages, and a part of a list is of no use", what,
			       MAX_PAGES);
	return err_set(e, ERR_FAILED, "GitHub sent no list for %s; run this again", what);
}

/* The link names the host as well, which a path may not. */
static const char *next_page(const struct gh *gh, const char *path)
{
	const char *links = gh_header(gh, "Link");
	const char *end = links ? strstr(links, ">; rel=\"next\"") : NULL;

	if (!end)
		return NULL;

	const char *query = end;
	while (query > links && *query != '?')
		query--;
	return str_format(gh->ws->arena, "%.*s%.*s", (int)strcspn(path, "?"), path,
			  (int)(end - query), query);
}

struct listing {
	struct gh *gh;
	const char *path, *member;
	gh_visitor *visit;
	void *context;
	int pages;
	bool has_more;
	struct exchange rest; /* from the first page that is not yet taken */
};

static bool take_page(void *listing, struct err *e)
{
	struct listing *l = listing;
	struct gh *gh = l->gh;
	const json_t *items = l->member ? json_object_get(gh->reply, l->member) : gh->reply;
	size_t place = json_array_size(gh->kept) - 1;

	if (++l->pages > MAX_PAGES || !json_is_array(items))
		return incomplete(gh, l->path, l->pages, e);
	const char *next = next_page(gh, l->path);
	l->has_more = next;
	l->rest = (struct exchange){"GET", str_or(next, l->rest.path), .take_page = take_page,
				    .context = l};
	for (size_t i = 0; i < json_array_size(items); i++)
		l->visit(l->context, json_array_get(items, i));
	json_array_remove(gh->kept, place);
	gh->reply = NULL;
	return true;
}

/* One gh reads all the pages. After a rate limit or a dropped request, another resumes. */
bool gh_each(struct gh *gh, const char *path, const char *member, gh_visitor *visit, void *context,
	     struct err *e)
{
	const char *first = str_format(gh->ws->arena, "%s%cper_page=%d", path,
				       strchr(path, '?') ? '&' : '?', PAGE_SIZE);
	struct listing l = {gh,	     path,
			    member,  visit,
			    context, .rest = {"GET", first, .take_page = take_page, .context = &l}};

	if (!ask(gh, &l.rest, e))
		return l.pages && err_wrap(e, "after page %d", l.pages);
	return take_page(&l, e) && (!l.has_more || incomplete(gh, path, l.pages, e));
}

static void collect(void *all, const json_t *item)
{
	json_array_append(all, (json_t *)item);
}

bool gh_list(struct gh *gh, const char *path, const char *member, const json_t **items,
	     struct err *e)
{
	json_t *all = exchange_keep(gh, json_array());
	bool ok = gh_each(gh, path, member, collect, all, e);

	*items = ok ? all : NULL;
	return ok;
}

static bool query_with(struct gh *gh, const char *query, const char *variables, const json_t **data,
		       struct err *e)
{
	const char *body = exchange_graphql(gh->ws->arena, query, variables);

	*data = NULL;
	if (strstr(query, "mutation")) {
		gh->failure = GH_WITHHELD;
		return err_set(e, ERR_FAILED, "a mutation must pass the disclosure gate");
	}
	if (!ask(gh, &(struct exchange){"POST", GRAPHQL_PATH, body}, e))
		return false;
	*data = json_object_get(gh->reply, "data");
	return true;
}

bool gh_query(struct gh *gh, const char *query, const struct datum *variables, const json_t **data,
	      struct err *e)
{
	return query_with(gh, query, variables ? datum_json(gh->ws->arena, variables) : NULL, data,
			  e);
}

bool gh_query_list(struct gh *gh, const char *query, const struct datum *variables,
		   const char *const *route, const json_t **nodes, struct err *e)
{
	struct arena *a = gh->ws->arena;
	const char *what = str_join(a, route, ".");
	json_t *all = exchange_keep(gh, json_array());
	json_t *values = exchange_keep(
		gh, js_parse_object(str_of(variables ? datum_json(a, variables) : "{}")));

	*nodes = NULL;
	for (int number = 1; number <= MAX_PAGES; number++) {
		const json_t *connection;

		if (!query_with(gh, query, js_dump(a, values), &connection, e))
			return false;
		connection = js_dig(connection, route);

		const json_t *info = json_object_get(connection, "pageInfo");
		if (!info || json_array_extend(all, json_object_get(connection, "nodes")) < 0)
			return incomplete(gh, what, number, e);
		if (!json_is_true(json_object_get(info, "hasNextPage"))) {
			*nodes = all;
			return true;
		}
		json_object_set(values, "after", json_object_get(info, "endCursor"));
	}
	return incomplete(gh, what, MAX_PAGES + 1, e);
}

bool gh_login(struct gh *gh, const char **login, struct err *e)
{
	const json_t *user = NULL;

	if (!gh->login && !gh_get(gh, "user", &user, e) && gh->failure != GH_FORBIDDEN)
		return false;
	*login = gh->login = str_or(gh->login, str_or(js_copy(gh->ws->arena, user, "login"), ""));
	return true;
}
