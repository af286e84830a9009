#include "github/program.h"

#include <unistd.h>

#include "base/env.h"

enum {
	GH_TIMEOUT_MS = 60 * 1000
};

/* No line of JSON can start as a reply does. Only a page is held, however long the list is. */
static bool take_replies(struct arena *a, struct proc_spec spec, const struct gh_call *call,
			 struct proc_result *r, struct err *e)
{
	auto_proc struct proc p = {0};
	struct buf out = {a};
	struct buf said = {a};

	spec.enough_bytes = 1;
	if (!proc_start(&spec, &p, e))
		return false;
	while (p.pid) {
		auto_arena struct arena scratch = {0};

		if (!proc_collect(&scratch, &p, &spec, NULL, r, e))
			return false;
		buf_add(&out, r->out);
		buf_add(&said, r->err);
		for (const char *end; (end = strstr(buf_text(&out), "\nHTTP/"));) {
			size_t len = (size_t)(end - buf_text(&out)) + 1;

			if (!call->take(call->context, str_slice(buf_str(&out), 0, len), e))
				return false;
			buf_keep_last(&out, out.len - len);
		}
	}
	r->out = buf_str(&out);
	r->err = buf_str(&said);
	return true;
}

static bool lacks_program(struct gh *gh, const char *why, struct err *e)
{
	gh->failure = GH_NO_PROGRAM;
	return err_set(e, ERR_FAILED, "%s", why);
}

bool gh_run(struct gh *gh, const struct gh_call *call, struct proc_result *r, struct err *e)
{
	/* Each of these would change what gh prints. */
	const char *const *settings =
		ARGV("GH_FORCE_TTY", "", "CLICOLOR_FORCE", "0", "NO_COLOR", "1", "GH_DEBUG", "0",
		     "GH_PROMPT_DISABLED", "1", "GH_NO_UPDATE_NOTIFIER", "1");
	struct arena *a = gh->ws->arena;
	const char *program = proc_find(a, "gh");
	strv argv = {0};
	strv env = {0};

	if (!program)
		return lacks_program(
			gh, "gh is not on PATH; install GitHub's CLI, then run `gh auth login`", e);
	strv_push(a, &argv, program);
	strv_extend(a, &argv, call->args);
	strv_extend(a, &env, (const char *const *)environ);
	for (; *settings; settings += 2)
		env_set(a, &env, settings[0], settings[1]);

	const struct proc_spec spec = {argv.items, env.items, .input = str_of(call->input),
				       .timeout_ms = GH_TIMEOUT_MS};
	return call->take ? take_replies(a, spec, call, r, e) : proc_run(a, &spec, r, e);
}

bool gh_knows_host(struct workspace *ws, const char *host)
{
	const struct gh_call ask = {ARGV("config", "get", "--host", host, "user")};
	struct proc_result r;
	struct err unknown;

	return str_equal(host, PUBLIC_HOST) || str_is_nocase(str_of(getenv("GH_HOST")), host) ||
	       (gh_run(&(struct gh){ws}, &ask, &r, &unknown) && !r.code && str_trim(r.out).len);
}

bool gh_version(struct gh *gh, const char **version, struct err *e)
{
	struct proc_result r;

	if (!gh_run(gh, &(struct gh_call){ARGV("--version")}, &r, e))
		return false;

	const char *number = str_after(r.out.ptr, "gh version ");
	if (!number)
		return lacks_program(gh, "the gh on PATH is not GitHub's CLI; install that one", e);
	*version = str_dup(gh->ws->arena, (struct str){number, strcspn(number, " \n")});
	return true;
}
