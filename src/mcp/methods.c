#include "mcp/methods.h"

#include <limits.h>

#include "base/text.h"
#include "mcp/result.h"
#include "mcp/schema.h"

#define META_PREFIX "io.modelcontextprotocol/"

struct request {
	struct arena *arena;
	struct session *session;
	struct batch *batch;
	struct asker asker;
	json_t *params;
};

static const char *succeed(const struct request *r, const struct datum *result)
{
	return wire_result(r->arena, &r->asker, datum_json(r->arena, result));
}

static const char *reject(const struct request *r, enum rpc_code code, const char *text)
{
	return wire_error(r->arena, &r->asker, code, text, NULL);
}

static const char *excerpt(const struct request *r, const char *name)
{
	return text_excerpt(r->arena, str_of(name), NAME_MAX);
}

static struct datum *introduction(struct arena *a)
{
	struct datum *result = datum_object(a);

	put_object(put_object(result, "capabilities"), "tools");
	put_text(result, "instructions", capture_prompt(a, "mcp_tools"));
	return result;
}

/* Both answers are cheap, and depend on who asks. */
static void forbid_caching(struct datum *result)
{
	put_int(result, "ttlMs", 0);
	put_text(result, "cacheScope", "private");
}

static const char *initialize(struct request *r)
{
	const char *asked = message_text(json_object_get(r->params, "protocolVersion"));
	int known = asked ? str_index(revision_names, asked) : REVISION_STRUCTURED;
	struct datum *result = introduction(r->arena);

	r->session->revision = known < 0 || known > REVISION_LAST_HANDSHAKE
				       ? REVISION_LAST_HANDSHAKE
				       : (enum revision)known;
	r->asker.revision = r->session->revision;
	put_text(result, "protocolVersion", revision_names[r->session->revision]);
	wire_server_info(put_object(result, "serverInfo"));
	return succeed(r, result);
}

static void put_revisions(struct datum *parent, const char *key)
{
	struct datum *newest_first = put_array(parent, key);

	for (int revision = REVISION_STATELESS; revision >= 0; revision--)
		put_text(newest_first, NULL, revision_names[revision]);
}

static const char *discover(struct request *r)
{
	struct datum *result = introduction(r->arena);

	r->asker.revision = REVISION_STATELESS;
	put_revisions(result, "supportedVersions");
	forbid_caching(result);
	return succeed(r, result);
}

static const char *ping(struct request *r)
{
	return succeed(r, datum_object(r->arena));
}

static const char *list_tools(struct request *r)
{
	struct datum *result = datum_object(r->arena);

	if (json_string_length(json_object_get(r->params, "cursor")))
		return reject(r, RPC_INVALID_PARAMS, "the tools fit on one page; give no cursor");
	schema_list_tools(r->arena, r->session->in_run, r->asker.revision >= REVISION_STRUCTURED,
			  put_array(result, "tools"));
	if (r->asker.revision >= REVISION_STATELESS)
		forbid_caching(result);
	return succeed(r, result);
}

static const char *call_tool(struct request *r)
{
	const char *name = message_text(json_object_get(r->params, "name"));
	const struct tool *tool = tool_named(name);
	json_t *arguments = json_object_get(r->params, "arguments");
	struct tool_line line;
	struct err e;

	if (!tool)
		return reject(r, RPC_INVALID_PARAMS,
			      str_format(r->arena, "there is no tool '%s'; see tools/list",
					 excerpt(r, name)));
	if (arguments && !json_is_null(arguments) && !json_is_object(arguments))
		return reject(r, RPC_INVALID_PARAMS, "`arguments` must be an object");
	if (arguments_to_line(r->arena, tool, arguments, r->session->in_run, &line, &e) &&
	    calls_start(&r->session->calls, &r->asker, r->batch, &line, &e))
		return NULL;
	return result_of_error(r->arena, &r->asker, &e);
}

static const struct {
	const char *name;
	const char *(*answer)(struct request *r);
} METHODS[] = {
	{"initialize", initialize}, {"server/discover", discover}, {"ping", ping},
	{"tools/list", list_tools}, {"tools/call", call_tool},
};

/* Takes the revision and the progress token from `_meta`. Returns a refusal, or NULL. */
static const char *read_meta(struct request *r)
{
	const json_t *meta = json_object_get(r->params, "_meta");
	const json_t *version = json_object_get(meta, META_PREFIX "protocolVersion");
	const char *asked = message_text(version);
	int known = str_index(revision_names, asked);

	r->asker.progress_token = message_token(r->arena, json_object_get(meta, "progressToken"));
	if (!version)
		return NULL;
	if (asked && known < 0) {
		struct datum *data = datum_object(r->arena);

		put_revisions(data, "supported");
		put_text(data, "requested", asked);
		return wire_error(r->arena, &r->asker, RPC_UNSUPPORTED_VERSION,
				  "Unsupported protocol version", data);
	}
	if (!asked || (known >= REVISION_STATELESS &&
		       !json_is_object(json_object_get(meta, META_PREFIX "clientCapabilities"))))
		return reject(r, RPC_INVALID_PARAMS,
			      "`_meta` needs a string in " META_PREFIX
			      "protocolVersion and an object in " META_PREFIX "clientCapabilities");
	r->asker.revision = (enum revision)known;
	return NULL;
}

static const char *answer_request(struct request *r, const char *method)
{
	const char *refusal = read_meta(r);

	if (refusal)
		return refusal;
	if (calls_include(&r->session->calls, r->asker.id))
		return reject(r, RPC_INVALID_REQUEST,
			      "a call with this id is in flight; use another");
	for (size_t i = 0; i < COUNT_OF(METHODS); i++)
		if (str_equal(METHODS[i].name, method))
			return METHODS[i].answer(r);
	return reject(r, RPC_METHOD_NOT_FOUND,
		      str_format(r->arena, "there is no method '%s'; this server has only tools",
				 excerpt(r, method)));
}

const char *methods_answer(struct arena *a, struct session *session, struct batch *batch,
			   const struct message *message)
{
	struct request r = {
		a, session, batch, {message->id, .revision = session->revision}, message->params};

	if (message->kind == MESSAGE_INVALID)
		return reject(&r, message->code, message->fault);
	if (message->kind == MESSAGE_REQUEST)
		return answer_request(&r, message->method);
	if (str_equal(message->method, "notifications/cancelled"))
		calls_cancel(&session->calls,
			     message_token(a, json_object_get(message->params, "requestId")));
	return NULL;
}
