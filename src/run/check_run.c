#include "run/check_run.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/digest.h"
#include "base/fs.h"
#include "base/text.h"
#include "run/credentials.h"
#include "run/toolchains.h"
#include "run/transcript.h"

/* Compilers put the cause first, and test runners put it last. */
enum {
	HEAD_BYTES = 2 * 1024,
	TAIL_BYTES = 6 * 1024,
};

struct capture {
	struct redactor redactor;
	struct digest digest;
	struct capped_log log;
	const struct check_observer *observer;
	char kept[HEAD_BYTES + TAIL_BYTES];
	size_t kept_len, dropped;
};

static void keep_excerpt(struct capture *c, struct str bytes)
{
	while (bytes.len) {
		size_t len = MIN(bytes.len, TAIL_BYTES);
		size_t excess = c->kept_len + len > sizeof(c->kept)
					? c->kept_len + len - sizeof(c->kept)
					: 0;

		if (excess)
			memmove(c->kept + HEAD_BYTES, c->kept + HEAD_BYTES + excess,
				c->kept_len - HEAD_BYTES - excess);
		c->dropped += excess;
		c->kept_len -= excess;
		memcpy(c->kept + c->kept_len, bytes.ptr, len);
		c->kept_len += len;
		bytes = str_slice(bytes, len, bytes.len);
	}
}

static void on_redacted(void *context, struct str bytes)
{
	struct capture *c = context;

	digest_add(&c->digest, bytes);
	keep_excerpt(c, bytes);
	if (c->log.fd >= 0)
		capped_log_add(&c->log, bytes);
	if (c->observer)
		c->observer->on_output(c->observer->context, bytes);
}

static void on_output(void *context, UNUSED enum proc_stream stream, struct str bytes)
{
	redactor_add(&((struct capture *)context)->redactor, bytes);
}

static const char *excerpt_of(struct arena *a, const struct capture *c)
{
	struct str kept = {c->kept, c->kept_len};

	if (!c->dropped)
		return text_repair(a, kept);
	return str_format(a, "%s\n[%zu bytes left out]\n%s",
			  text_repair(a, str_slice(kept, 0, HEAD_BYTES)), c->dropped,
			  text_repair(a, str_slice(kept, HEAD_BYTES, kept.len)));
}

bool check_capture(const struct workspace *ws, const struct secrets *secrets,
		   const struct check *check, check_means *run, void *context,
		   struct check_result *result, struct err *e)
{
	struct capture capture = {{{ws->arena}, secrets, on_redacted, &capture},
				  .log.fd = -1,
				  .observer = check->observer};
	struct activity activity = {.phase = check->phase, .tool = check->command};
	struct sandbox_job job = {
		.merge_output = true,
		.timeout_s = check->timeout_s,
		.context = &capture,
		.sink = on_output,
		.report = ws->report,
		.activity = &activity,
	};

	*result = (struct check_result){.command = check->command};

	digest_start(&capture.digest);
	if (check->log && !capped_log_open(&capture.log, check->log, e))
		return false;

	if (check->observer)
		check->observer->on_start(check->observer->context);

	bool ran = run(context, &job, &result->exit, e);
	redactor_end(&capture.redactor);
	fd_close(&capture.log.fd);
	if (!ran)
		return false;
	if (result->exit.ending == ENDED_BY_INTERRUPT)
		return err_set(e, ERR_INTERRUPTED, "interrupted during a check");
	result->passed = result->exit.ending == ENDED_BY_ITSELF && result->exit.code == 0;
	result->digest = digest_finish(ws->arena, &capture.digest);

	/* Redacted again, since a colour may have split a secret. */
	const char *plain = text_without_colours(ws->arena, excerpt_of(ws->arena, &capture));
	result->excerpt = str_dup(ws->arena, secrets_redact(ws->arena, secrets, str_of(plain)));
	return true;
}

static bool run_plan(void *plan, struct sandbox_job *job, struct sandbox_result *result,
		     struct err *e)
{
	job->plan = plan;
	return sandbox_run(job, result, e);
}

bool check_run(const struct workspace *ws, struct launch_plan *plan, struct secrets *secrets,
	       const struct check *check, struct check_result *result, struct err *e)
{
	const struct str script = str_trim(str_of(check->command));
	/* Or the last line would speak for all. */
	const char *flags = memchr(script.ptr, '\n', script.len) ? "-ec" : "-c";

	strv_extend(ws->arena, &plan->argv, ARGV("/bin/sh", flags, "--", check->command));
	credentials_in_env(secrets, &plan->env);
	return check_capture(ws, secrets, check, run_plan, plan, result, e);
}

bool check_run_confined(const struct runner *runner, struct launch_plan plan,
			const struct check *check, struct check_result *result, struct err *e)
{
	const struct slot *slot = &runner->slot;

	if (!slot_export_path(slot, &plan, e) || !toolchains_furnish(runner->ws, &plan, e) ||
	    !check_run(runner->ws, &plan, &slot->vault->secrets, check, result, e))
		return false;
	if (!result->passed)
		result->denials = denials_find(runner, &plan, result->excerpt);
	/* Caches in HOME can be large and read-only, and would hinder deleting the repository. */
	return slot_clear_home(slot, e);
}

const char *check_ending(struct arena *a, const struct check_result *result)
{
	if (result->exit.ending == ENDED_BY_ITSELF)
		return str_format(a, "exit %d", result->exit.code);
	return str_format(a, "timed out after %s",
			  duration_format(a, result->exit.elapsed_ms / 1000 * 1000));
}
