#include "dashboard/reply.h"

#include "base/asset.h"
#include "base/datum.h"

static const char *const HEADERS[][2] = {
	/* With no trusted types at all, the browser refuses to turn any string into markup. */
	{"Content-Security-Policy",
	 "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
	 "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
	 "require-trusted-types-for 'script'; trusted-types 'none'"},
	{"Cross-Origin-Opener-Policy", "same-origin"},
	{"Cross-Origin-Resource-Policy", "same-origin"},
	{"Referrer-Policy", "no-referrer"},
	{"X-Content-Type-Options", "nosniff"},
	{"Cache-Control", "no-store"},
	{"Allow", "GET, HEAD"},
};

static const char *const TYPES[][2] = {
	{".html", "text/html; charset=utf-8"},
	{".css", "text/css; charset=utf-8"},
	{".js", "text/javascript; charset=utf-8"},
	{".svg", "image/svg+xml"},
};

/* `name` and `value` are the one header that is its own. */
static enum MHD_Result reply_with(struct MHD_Connection *connection, unsigned status,
				  const char *name, const char *value, const char *body)
{
	struct MHD_Response *response =
		MHD_create_response_from_buffer(strlen(body), (void *)body, MHD_RESPMEM_MUST_COPY);
	bool ok = response && MHD_add_response_header(response, name, value);

	for (size_t i = 0; ok && i < COUNT_OF(HEADERS); i++)
		ok = MHD_add_response_header(response, HEADERS[i][0], HEADERS[i][1]);
	ok = ok && MHD_queue_response(connection, status, response);
	MHD_destroy_response(response);
	return ok ? MHD_YES : MHD_NO;
}

static enum MHD_Result reply(struct MHD_Connection *connection, unsigned status, const char *type,
			     const char *body)
{
	return reply_with(connection, status, "Content-Type", type, body);
}

static unsigned status_of(const struct err *e)
{
	switch (e->kind) {
	case ERR_USAGE:
		return MHD_HTTP_BAD_REQUEST;
	case ERR_NOT_FOUND:
		return MHD_HTTP_NOT_FOUND;
	default:
		return MHD_HTTP_INTERNAL_SERVER_ERROR;
	}
}

enum MHD_Result reply_json(struct MHD_Connection *connection, const char *json, const struct err *e)
{
	if (json)
		return reply(connection, MHD_HTTP_OK, "application/json", json);

	auto_arena struct arena a = {0};
	struct datum *failure = datum_object(&a);
	put_text(failure, "error", e->text);
	return reply(connection, status_of(e), "application/json", datum_json(&a, failure));
}

enum MHD_Result reply_asset(struct MHD_Connection *connection, const char *path)
{
	extern const struct asset web_table[];

	for (const struct asset *asset = web_table; asset->path; asset++)
		for (size_t i = 0; i < COUNT_OF(TYPES); i++)
			if (str_equal(asset->path, path) && str_ends(path, TYPES[i][0]))
				return reply(connection, MHD_HTTP_OK, TYPES[i][1], asset->text);
	return reply_refusal(connection, MHD_HTTP_NOT_FOUND, "There is no such page.\n");
}

enum MHD_Result reply_refusal(struct MHD_Connection *connection, unsigned status, const char *text)
{
	return reply(connection, status, "text/plain; charset=utf-8", text);
}

enum MHD_Result reply_redirect(struct MHD_Connection *connection, const char *path)
{
	return reply_with(connection, MHD_HTTP_SEE_OTHER, "Location", path, "");
}
