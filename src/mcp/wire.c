#include "mcp/wire.h"

const char *const revision_names[] = {"2024-10-07", "2024-11-05", "2025-03-26", "2025-06-18",
				      "2025-11-25", "2026-07-28", NULL};

struct datum *wire_server_info(struct datum *info)
{
	put_text(info, "name", "dacli");
	put_text(info, "version", DACLI_VERSION);
	return info;
}

const char *wire_with(struct arena *a, const char *object, const char *key, const char *value)
{
	struct str open = {object, strlen(object) - 1};
	struct buf joined = {a};

	buf_add(&joined, open);
	buf_printf(&joined, "%s\"%s\":", open.len > 1 ? "," : "", key);
	buf_puts(&joined, value);
	buf_putc(&joined, '}');
	return buf_text(&joined);
}

static const char *response(struct arena *a, const struct asker *to, const char *key,
			    const char *value)
{
	const char *start = "{\"jsonrpc\":\"2.0\"}";

	/* An id that could not be read is null in JSON-RPC, and left out in the later revisions. */
	if (to->id || to->revision < REVISION_LAST_HANDSHAKE)
		start = wire_with(a, start, "id", str_or(to->id, "null"));
	return wire_with(a, start, key, value);
}

const char *wire_result(struct arena *a, const struct asker *to, const char *result)
{
	if (to->revision >= REVISION_STATELESS) {
		struct datum *meta = datum_object(a);

		wire_server_info(put_object(meta, "io.modelcontextprotocol/serverInfo"));
		result = wire_with(a, result, "resultType", "\"complete\"");
		result = wire_with(a, result, "_meta", datum_json(a, meta));
	}
	return response(a, to, "result", result);
}

const char *wire_error(struct arena *a, const struct asker *to, enum rpc_code code,
		       const char *text, const struct datum *data)
{
	struct datum *error = datum_object(a);

	put_int(error, "code", code);
	put_text(error, "message", text);

	const char *json = datum_json(a, error);
	return response(a, to, "error",
			data ? wire_with(a, json, "data", datum_json(a, data)) : json);
}

const char *wire_progress(struct arena *a, const struct asker *to, int step, const char *text)
{
	struct datum *params = datum_object(a);

	put_int(params, "progress", step);
	put_text(params, "message", text);
	return wire_with(a, "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/progress\"}", "params",
			 wire_with(a, datum_json(a, params), "progressToken", to->progress_token));
}
