#include "run/trial.h"

#include <sys/param.h>

#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "run/adapter_plan.h"
#include "run/credentials.h"
#include "run/home.h"
#include "run/login.h"
#include "run/provider_keys.h"
#include "run/toolchains.h"
#include "sandbox/sandbox.h"
#include "sandbox/system.h"
#include "store/config.h"

enum {
	OUTPUT_MAX_BYTES = 256 * 1024
};

struct listener {
	struct buf heard;
	const char *until;
};

static void on_output(void *context, UNUSED enum proc_stream stream, struct str bytes)
{
	struct buf *heard = &((struct listener *)context)->heard;

	buf_add(heard, str_slice(bytes, 0, MIN(bytes.len, OUTPUT_MAX_BYTES - heard->len)));
}

static int64_t stop_at(void *context)
{
	const struct listener *listener = context;

	return listener->until && strstr(buf_text(&listener->heard), listener->until) ? 0
										      : INT64_MAX;
}

static bool make_plan(const struct workspace *ws, const struct launch *launch,
		      const struct trial *trial, const char *home, struct launch_plan *plan,
		      struct secrets *secrets, struct err *e)
{
	struct arena *a = ws->arena;
	const struct adapter *adapter = &launch->adapter;
	strv readable = config_list(ws, CONFIG_SANDBOX_READ);
	struct err no_sandbox;

	*plan = (struct launch_plan){a, .cwd = path_join(a, home, "work"), .original = ws->root};
	plan->unconfined = launch->options.cooperative && !launch_choose_sandbox(ws, &no_sandbox);
	plan_add_system(plan, ARGV(ws->root));
	toolchains_show(plan);
	vec_each (path, &readable)
		plan_add(plan, ACCESS_READ, *path);
	plan_add(plan, ACCESS_HIDDEN, ws->dir);
	plan_add(plan, ACCESS_WRITE, home);
	env_inherit(a, &plan->env, config_list(ws, CONFIG_SANDBOX_ENV).items);
	env_set(a, &plan->env, "HOME", home);
	strv_push(a, &plan->argv, launch->program);
	strv_extend(a, &plan->argv, trial->arguments.items);
	adapter_extend_plan(adapter, launch->model, plan);
	adapter_name_variables(plan);
	if (trial->prompt)
		provider_keys_pass(adapter, plan);
	/* Codex starts only in what looks like a repository. */
	return fs_write(path_join(a, plan->cwd, ".git/HEAD"), str_of("ref: refs/heads/main\n"),
			0666, e) &&
	       home_furnish(adapter, home, plan, e) &&
	       (!trial->prompt ||
		(login_lend(adapter, home, secrets, e) &&
		 adapter_pass_prompt(adapter, str_of(trial->prompt), home, plan, e))) &&
	       toolchains_furnish(ws, plan, e);
}

bool trial_run(const struct workspace *ws, const struct launch *launch, struct trial *trial,
	       struct err *e)
{
	const char *home;
	struct listener listener = {{ws->arena}, trial->until};
	struct launch_plan plan;
	const struct sandbox_job job = {
		.plan = &plan,
		.input = adapter_input(&launch->adapter, str_of(trial->prompt)),
		.merge_output = true,
		.timeout_s = trial->timeout_s,
		.context = &listener,
		.sink = on_output,
		.stop_at = stop_at,
	};
	struct secrets secrets = {ws->arena};
	struct sandbox_result result;
	struct err left_behind;

	if (!fs_make_temporary_dir(ws->arena, "dacli-probe", &home, e))
		return false;

	bool ran = make_plan(ws, launch, trial, home, &plan, &secrets, e) &&
		   sandbox_run(&job, &result, e);
	if (!fs_remove_tree(home, &left_behind))
		report_warning(ws->report, "%s", left_behind.text);
	if (!ran)
		return false;
	credentials_in_env(&secrets, &plan.env);
	trial->output = text_repair(ws->arena,
				    secrets_redact(ws->arena, &secrets, buf_str(&listener.heard)));
	trial->code = result.code;
	if (result.ending == ENDED_BY_INTERRUPT)
		return err_set(e, ERR_INTERRUPTED, "interrupted");
	return result.ending != ENDED_BY_TIMEOUT ||
	       err_set(e, ERR_FAILED, "it gave no answer in %d s; raise its probe_timeout_s",
		       trial->timeout_s);
}
