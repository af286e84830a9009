#include "run/station.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "run/adapter_plan.h"
#include "run/context.h"
#include "run/credentials.h"
#include "run/home.h"
#include "run/hooks.h"
#include "run/provider_choice.h"
#include "run/provider_keys.h"
#include "run/toolchains.h"
#include "run/verb.h"
#include "sandbox/backend.h"
#include "sandbox/system.h"

enum {
	BLOCKER_MAX_BYTES = 64 * 1024
};

static void set_environment(const struct order *order, const char *gate, struct launch_plan *plan)
{
	struct arena *a = plan->arena;

	/* PATH has no way to name a folder with a colon in it. */
	const char *bin = strchr(gate, ':') ? path_dir(a, own_executable(a)) : gate;
	env_set(a, &plan->env, "PATH", str_format(a, "%s:%s", bin, env_get(&plan->env, "PATH")));
	env_set(a, &plan->env, "DACLI_BROKER", broker_socket_in(a, gate));
	env_set(a, &plan->env, "DACLI_AGENT", order->token);
	env_set(a, &plan->env, "DACLI_TASK", order->task_id);
	env_set(a, &plan->env, "DACLI_RUN", order->run);
}

bool station_plan(const struct runner *runner, const struct order *order, struct launch_plan *plan,
		  struct err *e)
{
	const struct launch *launch = &order->launch;
	const struct slot *slot = &runner->slot;
	struct arena *a = runner->ws->arena;

	if (!provider_require_at_station(launch, e) || !fs_mkdirs(slot->gate, e))
		return false;
	if (symlink(own_executable(a), path_join(a, slot->gate, "dacli")) < 0)
		return err_errno(e, "cannot put dacli in %s", slot->gate);

	*plan = slot_plan(slot, launch->grant == GRANT_RW, runner->unconfined);
	plan_add(plan, ACCESS_READ, slot->gate);
	plan->argv = launch_argv(launch, plan->unconfined);
	verb_deliver(runner->ws, launch, order->verb, &plan->argv);
	context_show(runner->ws, launch, plan);
	adapter_extend_plan(&launch->adapter, launch->model, plan);
	if (order->has_token_limit)
		adapter_bar_uncounted_work(&launch->adapter, plan);
	set_environment(order, slot->gate, plan);
	adapter_name_variables(plan);
	provider_keys_pass(&launch->adapter, plan);
	return hooks_hide(runner, order, plan, e) &&
	       home_furnish(&launch->adapter, slot->home, plan, e) &&
	       (plan->unconfined || home_link_above_checkout(&launch->adapter, slot->home, e)) &&
	       adapter_pass_prompt(&launch->adapter, order->prompt, slot->gate, plan, e) &&
	       slot_export_path(slot, plan, e);
}

const char *station_sandbox(bool unconfined)
{
	return unconfined ? "none" : backend_names[backend_in_use()];
}

struct station_facts station_describe(const struct runner *runner, const struct order *order,
				      const struct launch_plan *plan)
{
	const struct launch *launch = &order->launch;
	struct arena *a = plan->arena;
	struct station_facts facts = {
		.checkout = runner->slot.checkout.tree,
		.program = launch->program,
		.sandbox = station_sandbox(plan->unconfined),
		.variables = env_names(a, &plan->env),
		.provenance = context_provenance(launch),
		.plan = datum_json_indented(a, plan_describe(plan)),
	};

	if (launch->options.allow_user_config)
		facts.user_sources = context_sources(&launch->adapter);
	facts.instructions = context_instructions(&launch->adapter, facts.checkout);
	return facts;
}

static void on_login_change(void *login)
{
	login_keep(login);
}

static void on_usage_change(void *usage)
{
	usage_watch_serve(usage);
}

bool station_open(struct station *s, const struct launch_plan *plan, struct sandbox_job *job,
		  struct err *e)
{
	const struct order *order = s->order;
	const struct adapter *adapter = &order->launch.adapter;
	const struct workspace *ws = s->runner->ws;
	const char *home = s->runner->slot.home;
	struct vault *vault = s->runner->slot.vault;

	job->plan = plan;
	job->input = adapter_input(adapter, order->prompt);
	job->merge_output = !adapter->usage_format;
	job->timeout_s = order->timeout_s;
	job->idle_s = order->idle_s;
	secrets_add(&vault->secrets, str_of(order->token));
	credentials_in_env(&vault->secrets, &plan->env);
	if (!skill_files_write(ws->arena, &order->home_files, home, e) ||
	    !login_install(ws, adapter, home, vault, &s->login, e) || !vault_save(vault, e) ||
	    !context_install(&order->launch, home, e) || !toolchains_furnish(ws, plan, e) ||
	    !context_link_fallback(adapter, s->runner->slot.checkout.tree, home, e))
		return false;
	if (!usage_watch_start(&s->usage, home, &s->transcript->stream))
		report_warning(ws->report,
			       "cannot watch %s's session files, so some tokens are counted only "
			       "at the end; raise fs.inotify.max_user_instances",
			       adapter->name);
	sandbox_job_watch(job, s->login.watch, on_login_change, &s->login);
	sandbox_job_watch(job, s->usage.fd, on_usage_change, &s->usage);
	return true;
}

void station_output(struct station *s, enum proc_stream stream, struct str bytes)
{
	const struct stream *decoded = &s->transcript->stream;

	login_catch_up(&s->login);
	transcript_add(s->transcript, stream, bytes);
	if (decoded->output_tokens || decoded->tool[0])
		login_end_turn(&s->login);
}

void station_close(struct station *s)
{
	login_close(&s->login);
	usage_watch_stop(&s->usage);
}

const char *station_blocker(const struct slot *slot)
{
	struct arena *a = slot->ws->arena;
	const char *path = path_join(a, slot->home, "blocked.txt");
	auto_close int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	char start[BLOCKER_MAX_BYTES];
	ssize_t len = fd < 0 ? 0 : read(fd, start, sizeof(start));
	const struct str text = {start, len > 0 ? (size_t)len : 0};

	if (!str_trim(text).len)
		return NULL;
	return text_repair(a, secrets_redact(a, &slot->vault->secrets, text));
}
