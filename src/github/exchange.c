#include "github/exchange.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "github/program.h"

#define ESCAPES_FLAG "--allow-escape-sequences"

enum {
	GH_EXIT_NO_LOGIN = 4,
	/* What GitHub asks for when a secondary limit names no time. */
	FIRST_BACKOFF_MS = 60 * 1000,
	PATIENCE_MS = 3 * 60 * 1000,
	/* GitHub asks for a second between many writes, and allows 80 in a minute. */
	WRITE_GAP_MS = 1000,
	UNPACED_WRITES = 20,
	MESSAGE_COLUMNS = 300,
};

static bool failed(struct gh *gh, enum gh_failure failure)
{
	gh->failure = failure;
	return false;
}

#define fail(gh, failure, e, ...) (err_format(e, __VA_ARGS__), failed(gh, failure))

json_t *exchange_keep(struct gh *gh, json_t *value)
{
	if (!gh->kept)
		gh->kept = json_array();
	json_array_append_new(gh->kept, value);
	return value;
}

const char *exchange_graphql(struct arena *a, const char *document, const char *variables)
{
	struct datum *query = datum_object(a);

	put_text(query, "query", document);

	const char *json = datum_json(a, query);
	return str_format(a, "%.*s,\"variables\":%s}", (int)strlen(json) - 1, json,
			  str_or(variables, "{}"));
}

/* Leaves out what gh would take for an option, a host or a placeholder, and steps upwards. */
static bool is_plain_path(struct arena *a, const char *path)
{
	static const char ALLOWED[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
				      "0123456789-._~%/?&=+,";
	const char *folders = str_format(a, "%.*s/", (int)strcspn(path, "?"), path);

	return *path >= 'a' && *path <= 'z' && !path[strspn(path, ALLOWED)] &&
	       !strstr(folders, "/../") && !strstr(folders, "/./");
}

const char *gh_header(const struct gh *gh, const char *name)
{
	struct str rest = gh->headers;
	struct str line;
	struct str key;

	while (str_next(&rest, '\n', &line))
		if (str_next(&line, ':', &key) && str_is_nocase(key, name))
			return str_dup(gh->ws->arena, str_trim(line));
	return NULL;
}

/* A status line, headers, an empty line and the body. */
static void read_reply(struct gh *gh, struct str out, bool wants_text)
{
	const char *code = strchr(out.ptr, ' ');
	const char *gap = strstr(out.ptr, "\n\r\n");

	if (!str_starts(out, "HTTP/") || !code || !gap)
		return;
	gh->status = (int)strtol(code, NULL, 10);
	gh->headers = str_slice(out, 0, (size_t)(gap - out.ptr));
	gh->text = str_slice(out, gh->headers.len + strlen("\n\r\n"), out.len);
	if (!wants_text || gh->status >= 300)
		gh->reply = exchange_keep(
			gh, json_loadb(gh->text.ptr, gh->text.len, JSON_ALLOW_NUL, NULL));
}

static const char *complaint(const struct gh *gh)
{
	struct arena *a = gh->ws->arena;
	const json_t *errors = json_object_get(gh->reply, "errors");
	strv parts = {0};

	if (js_get(gh->reply, "message"))
		strv_push(a, &parts, js_get(gh->reply, "message"));
	for (size_t i = 0; i < json_array_size(errors); i++) {
		const json_t *error = json_array_get(errors, i);
		const char *text = str_or(js_get(error, "message"), json_string_value(error));

		strv_push(a, &parts, text ? text : js_dump(a, error));
	}
	return parts.len ? text_excerpt(a, str_of(str_join(a, parts.items, ": ")), MESSAGE_COLUMNS)
			 : str_format(a, "HTTP %d", gh->status);
}

/* GraphQL answers 200, and names the failure in the body. */
static int effective_status(const struct gh *gh, const struct exchange *x)
{
	const json_t *error = json_array_get(json_object_get(gh->reply, "errors"), 0);
	const char *type = str_or(js_get(error, "type"), "");

	if (gh->status != 200 || !error || !str_equal(x->path, GRAPHQL_PATH))
		return gh->status;
	if (str_after(type, "RATE_LIMIT") || strcasestr(complaint(gh), "rate limit"))
		return 429;
	if (str_equal(type, "FORBIDDEN") || str_equal(type, "INSUFFICIENT_SCOPES"))
		return 403;
	return str_equal(type, "NOT_FOUND") ? 404 : 422;
}

static bool is_rate_limit(const struct gh *gh, int status, const char *why)
{
	return status == 429 ||
	       (status == 403 && (gh_header(gh, "Retry-After") || strcasestr(why, "rate limit") ||
				  str_equal(gh_header(gh, "X-RateLimit-Remaining"), "0")));
}

static bool no_answer(struct gh *gh, bool may_have_acted, const char *why, struct err *e)
{
	if (may_have_acted)
		return fail(gh, GH_REPLY_LOST, e, ERR_FAILED,
			    "GitHub's reply was lost (%s), so the change may have been made; run "
			    "this again",
			    why);
	return fail(gh, GH_UNREACHABLE, e, ERR_FAILED,
		    "cannot reach GitHub (%s); run this again once `dacli github doctor` passes",
		    why);
}

static bool judge_status(struct gh *gh, const struct exchange *x, int status, struct err *e)
{
	const char *what = str_dup(gh->ws->arena, (struct str){x->path, strcspn(x->path, "?")});
	const char *why = complaint(gh);

	if (status >= 500)
		return no_answer(gh, x->writes, why, e);
	if (is_rate_limit(gh, status, why))
		return fail(gh, GH_RATE_LIMITED, e, ERR_FAILED, "GitHub's rate limit is reached");
	if (status < 400)
		return fail(gh, GH_MOVED, e, ERR_REFUSED,
			    "%s has moved on GitHub; see `dacli github doctor`", what);
	switch (status) {
	case 401:
		return fail(gh, GH_NO_LOGIN, e, ERR_FAILED,
			    "GitHub does not accept gh's login (%s); run `gh auth login`", why);
	case 403:
		return fail(gh, GH_FORBIDDEN, e, ERR_REFUSED,
			    "GitHub denies this login %s (%s); see `gh auth status`", what, why);
	case 404:
		return fail(gh, GH_NOT_FOUND, e, ERR_NOT_FOUND,
			    "GitHub has no %s that this login can see (%s); check the name and `gh "
			    "auth status`",
			    what, why);
	case 410:
		return fail(gh, GH_GONE, e, ERR_NOT_FOUND, "%s is gone from GitHub: %s", what, why);
	default:
		return fail(gh, GH_REJECTED, e, ERR_REFUSED, "GitHub refused %s %s: %s", x->method,
			    what, why);
	}
}

static bool judge(struct gh *gh, const struct exchange *x, const struct proc_result *r,
		  struct err *e)
{
	const char *said = text_excerpt(gh->ws->arena, str_trim(r->err), MESSAGE_COLUMNS);
	int status = effective_status(gh, x);

	if (status >= 300)
		return judge_status(gh, x, status, e);
	if (!status && r->code == GH_EXIT_NO_LOGIN)
		return fail(gh, GH_NO_LOGIN, e, ERR_FAILED,
			    "gh is not logged in; run `gh auth login`, or set GH_TOKEN");
	if (!status) {
		bool never_connected = strstr(said, ": dial ") || strstr(said, "error connecting");

		return no_answer(gh, x->writes && !never_connected, said, e);
	}
	if (r->code || (!gh->reply && gh->text.len && !x->wants_text))
		return no_answer(gh, x->writes, *said ? said : "the reply is not JSON", e);
	return true;
}

static void forget_reply(struct gh *gh)
{
	gh->failure = GH_OK;
	gh->status = 0;
	gh->reply = NULL;
	gh->headers = gh->text = str_of("");
}

struct paging {
	struct gh *gh;
	const struct exchange *x;
};

static bool take_early_page(void *context, struct str reply, struct err *e)
{
	const struct paging *p = context;

	read_reply(p->gh, reply, false);
	if (!judge(p->gh, p->x, &(struct proc_result){.err = str_of("")}, e) ||
	    !p->x->take_page(p->x->context, e))
		return false;
	forget_reply(p->gh);
	return true;
}

static bool run_api(struct gh *gh, const struct exchange *x, bool allows_escapes,
		    struct proc_result *r, struct err *e)
{
	struct arena *a = gh->ws->arena;
	strv args = {0};

	strv_extend(a, &args,
		    ARGV("api", "--include", "--method", x->method, "--header",
			 "Accept: application/vnd.github+json"));
	if (x->body)
		strv_extend(a, &args,
			    ARGV("--header", "Content-Type: application/json", "--input", "-"));
	if (gh->host)
		strv_extend(a, &args, ARGV("--hostname", gh->host));
	if (x->take_page)
		strv_push(a, &args, "--paginate");
	if (allows_escapes)
		strv_push(a, &args, ESCAPES_FLAG);
	strv_extend(a, &args, ARGV("--", x->path));
	return gh_run(gh,
		      &(struct gh_call){args.items, x->body, x->take_page ? take_early_page : NULL,
					&(struct paging){gh, x}},
		      r, e);
}

bool exchange_run(struct gh *gh, const struct exchange *x, struct err *e)
{
	struct arena *a = gh->ws->arena;
	struct proc_result r;
	int64_t started_ms = clock_steady_ms();

	forget_reply(gh);
	if (x->writes && gh->ws->dry_run)
		return fail(gh, GH_WITHHELD, e, ERR_FAILED, "a dry run cannot write to GitHub");
	if (!is_plain_path(a, x->path))
		return fail(gh, GH_WITHHELD, e, ERR_USAGE, "'%s' names nothing on GitHub", x->path);

	/* A project's file can come from anyone, and gh gives GH_ENTERPRISE_TOKEN to any host. */
	gh->knows_host = gh->knows_host || !gh->host || gh_knows_host(gh->ws, gh->host);
	if (!gh->knows_host)
		return fail(gh, GH_NO_LOGIN, e, ERR_FAILED,
			    "gh has no login for %s; if that is your GitHub, run `gh auth login "
			    "--hostname %s`",
			    gh->host, gh->host);

	gh->writes += x->writes;
	/* A job's log has colours. A new gh prints those only with a flag an old one rejects. */
	if (!run_api(gh, x, x->wants_text, &r, e) ||
	    (x->wants_text && strstr(r.err.ptr, "unknown flag: " ESCAPES_FLAG) &&
	     !run_api(gh, x, false, &r, e)))
		return !gh->failure && no_answer(gh, x->writes, str_dup(a, str_of(e->text)), e);
	read_reply(gh, r.out, x->wants_text);
	/* A GitHub Enterprise Server has no limits unless they are turned on. */
	if (x->writes && gh->writes >= UNPACED_WRITES && gh_header(gh, "X-RateLimit-Limit"))
		gh->next_write_ms = started_ms + WRITE_GAP_MS;
	return judge(gh, x, &r, e);
}

static bool pause_for(int64_t ms, struct err *e)
{
	return ms <= 0 || interrupt_sleep(ms, -1) ||
	       err_set(e, ERR_INTERRUPTED, "interrupted while waiting for GitHub");
}

bool exchange_pace(struct gh *gh, struct err *e)
{
	if (gh->next_write_ms && gh->writes == UNPACED_WRITES)
		report_step(gh->ws->report, "going on at one write a second, as GitHub asks");
	return pause_for(gh->next_write_ms - clock_steady_ms(), e);
}

/* In the order that GitHub's documentation gives. */
static int64_t asked_wait_ms(const struct gh *gh, int64_t waited_ms)
{
	const char *reset = gh_header(gh, "X-RateLimit-Reset");
	int seconds;

	if (str_to_int(str_of(gh_header(gh, "Retry-After")), &seconds))
		return (int64_t)seconds * 1000;
	if (reset && str_equal(gh_header(gh, "X-RateLimit-Remaining"), "0"))
		return (int64_t)(uint32_t)strtoul(reset, NULL, 10) * 1000 - clock_wall_ms();
	return FIRST_BACKOFF_MS + waited_ms;
}

bool exchange_outwait(struct gh *gh, struct exchange *x, struct err *e)
{
	struct arena *a = gh->ws->arena;

	if (gh->failure != GH_RATE_LIMITED)
		return false;

	/* A limit that outlasts its own word gets ever longer pauses. */
	int64_t wait_ms = asked_wait_ms(gh, x->waited_ms);
	if (wait_ms <= x->waited_ms)
		wait_ms = x->waited_ms ? x->waited_ms : 1000;
	if (x->waited_ms + wait_ms > PATIENCE_MS)
		return err_set(e, ERR_FAILED,
			       "GitHub's rate limit is reached; run this again after %s",
			       clock_stamp_at(a, (clock_wall_ms() + wait_ms + 999) / 1000));
	report_step(gh->ws->report, "GitHub's rate limit is reached; waiting %s",
		    duration_format(a, wait_ms));
	x->waited_ms += wait_ms;
	return pause_for(wait_ms, e);
}
