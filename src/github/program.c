#include "github/program.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/env.h"

enum {
	GH_TIMEOUT_MS = 60 * 1000
};

static void collect(void *buffers, enum proc_stream stream, struct str bytes)
{
	buf_add(&((struct buf *)buffers)[stream], bytes);
}

/* No line of JSON can start as a reply does. Only a page is held, however long the list is. */
static bool take_replies(struct arena *a, const struct proc_spec *spec, const struct gh_call *call,
			 struct proc_result *r, struct err *e)
{
	struct buf output[] = {[PROC_STDOUT] = {a}, [PROC_STDERR] = {a}};
	struct buf *out = &output[PROC_STDOUT];
	int64_t deadline = clock_steady_ms() + GH_TIMEOUT_MS;
	auto_proc struct proc p = {0};

	if (!proc_start(spec, &p, e))
		return false;
	while (p.pid) {
		int64_t left = deadline - clock_steady_ms();

		if (left <= 0)
			return err_set(e, ERR_FAILED, "gh got no page within %s",
				       duration_format(a, GH_TIMEOUT_MS));
		proc_pump(&p, collect, output, NULL, 0, (int)left);
		for (const char *end; (end = strstr(buf_text(out), "\nHTTP/"));) {
			size_t len = (size_t)(end - buf_text(out)) + 1;

			if (!call->take(call->context, str_slice(buf_str(out), 0, len), e))
				return false;
			buf_keep_last(out, out->len - len);
			deadline = clock_steady_ms() + GH_TIMEOUT_MS;
		}
	}
	*r = (struct proc_result){proc_exit_code(p.status), buf_str(out),
				  buf_str(&output[PROC_STDERR])};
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
	return call->take ? take_replies(a, &spec, call, r, e) : proc_run(a, &spec, r, e);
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
