#include "run/launch.h"

#include "plan/claims.h"
#include "run/cooldown.h"
#include "run/harness.h"
#include "run/provider_choice.h"
#include "run/widening.h"
#include "sandbox/backend.h"
#include "store/config.h"

/* The kernel's limit on one argument. */
enum {
	ARGUMENT_MAX_BYTES = 128 * 1024
};

const char *const token_mode_names[] = {NULL, "enforced", "runtime-enforced", "advisory-only"};

bool launch_find_program(const struct workspace *ws, struct launch *launch, struct err *e)
{
	const struct adapter *adapter = &launch->adapter;

	launch->program = adapter_program(ws, adapter);
	return launch->program ||
	       err_set(e, ERR_FAILED,
		       "runtime %s needs %s, which is missing or not executable; install it, or "
		       "choose another runtime; `dacli runtime doctor` shows which work",
		       adapter->name, adapter->binary);
}

static bool resolve_runtime(const struct workspace *ws, struct launch *launch, struct err *e)
{
	const struct route *route = &launch->routes.items[launch->route];
	const char *name = route->runtime;
	struct adapter *adapter = &launch->adapter;

	if (!(name ? adapter_load(ws, name, launch->grant, adapter, e)
		   : harness_choose(ws, &launch->options.harnesses, launch->grant, adapter, e)) ||
	    !harness_permits(&launch->options.harnesses, adapter, e) ||
	    !widening_permit_runtime(ws, adapter, e))
		return false;
	launch->program = adapter->binary; /* until its worker finds it */
	if (!launch->executor && !launch_find_program(ws, launch, e))
		return false;
	if (launch->grant == GRANT_RW && !adapter_can_write(adapter))
		return err_set(e, ERR_REFUSED,
			       "runtime %s grants no write tool; use one made from a -rw preset",
			       adapter->name);

	if (str_after(route->model, "-"))
		return err_set(e, ERR_USAGE,
			       "the runtime would take the model '%s' for an option; name a model",
			       route->model);
	launch->model = route->model;
	if (launch->model && !doc_get(&adapter->doc, "model_flag")) {
		report_warning(ws->report,
			       "runtime %s has no model flag, so it uses its default, not %s",
			       adapter->name, launch->model);
		launch->model = NULL;
	}
	return provider_require_choice(ws->root, launch, e);
}

static bool resolve_token_limit(struct launch *launch, struct err *e)
{
	const struct launch_options *options = &launch->options;

	launch->token_limit = adapter_has_live_usage(&launch->adapter) ? options->max_tokens : 0;
	if (!options->max_tokens)
		launch->token_mode = TOKENS_UNLIMITED;
	else if (adapter_get(&launch->adapter, "token_limit_flag"))
		launch->token_mode = TOKENS_BY_RUNTIME;
	else
		launch->token_mode = launch->token_limit ? TOKENS_BY_SUPERVISOR : TOKENS_ADVISORY;
	return launch->token_mode != TOKENS_ADVISORY || options->allow_advisory_tokens ||
	       err_set(e, ERR_REFUSED,
		       "runtime %s does not count tokens as it runs and has no token_limit_flag, "
		       "so --max-tokens cannot hold; add --allow-advisory-tokens to launch anyway",
		       launch->adapter.name);
}

static bool take_route(const struct workspace *ws, struct launch *launch, struct err *e)
{
	int64_t patience_ms =
		launch->options.patient ? config_number(ws, CONFIG_PROVIDER_PATIENCE) * 1000LL : 0;
	int64_t left_ms;

	launch->role = launch->routes.items[launch->route].role;
	return executor_resolve(ws, launch->options.executor, launch->role, &launch->executor, e) &&
	       resolve_runtime(ws, launch, e) &&
	       cooldown_check(ws, launch->adapter.name, patience_ms, &left_ms, e) &&
	       resolve_token_limit(launch, e);
}

bool launch_fall_back(const struct workspace *ws, struct launch *launch, const char *why)
{
	struct launch next = *launch;
	struct err unusable;

	while (++next.route < next.routes.len) {
		if (!take_route(ws, &next, &unusable)) {
			report_warning(ws->report, "cannot fall back: %s", unusable.text);
			continue;
		}
		report_warning(ws->report, "falling back to runtime %s%s%s: %s", next.adapter.name,
			       next.role ? ", as role " : "", next.role ? next.role->name : "",
			       why);
		*launch = next;
		return true;
	}
	return false;
}

bool launch_take_first(const struct workspace *ws, struct launch *launch, struct err *e)
{
	return take_route(ws, launch, e) || launch_fall_back(ws, launch, e->text);
}

bool launch_resolve(const struct workspace *ws, const struct actor *caller,
		    const struct launch_options *options, struct launch *launch, struct err *e)
{
	struct role *role = options->role ? arena_new(ws->arena, struct role) : NULL;
	struct route first = {role, options->runtime, options->model};

	*launch = (struct launch){.options = *options};
	if ((role && !role_load(ws, options->role, role, e)) ||
	    !role_resolve_grant(role, options->grant, caller, &launch->grant, e))
		return false;
	if (role) {
		first.runtime = str_or(first.runtime, role->runtime);
		first.model = str_or(first.model, role->model);
		launch->options.budget = options->budget ? options->budget : role->budget;
	}
	/* Whoever names a runtime or a contract gets that one or nothing. */
	if (options->runtime || options->fingerprint)
		vec_push(ws->arena, &launch->routes, first);
	else
		launch->routes = routes_from(ws, first, launch->grant);
	return launch_take_first(ws, launch, e);
}

int64_t launch_pause_left_ms(const struct workspace *ws, const struct launch *launch)
{
	struct workspace quiet = *ws;
	struct launch each = *launch;
	int64_t soonest_ms = INT64_MAX;
	struct err unusable;
	int64_t left_ms;

	quiet.report = &report_nowhere;
	for (each.route = 0; each.route < each.routes.len; each.route++)
		if (resolve_runtime(&quiet, &each, &unusable) &&
		    resolve_token_limit(&each, &unusable) &&
		    cooldown_check(ws, each.adapter.name, INT64_MAX, &left_ms, &unusable) &&
		    left_ms < soonest_ms)
			soonest_ms = left_ms;
	return soonest_ms == INT64_MAX ? 0 : soonest_ms;
}

int launch_spent_limit(const struct launch *launch, struct spending spent)
{
	const struct launch_options *options = &launch->options;

	if (options->budget && spent.tree >= options->budget)
		return options->budget;
	return spent.own >= options->max_tokens ? options->max_tokens : 0;
}

int launch_default_turns(const struct workspace *ws, const struct launch_options *options)
{
	struct err reported_at_launch;
	struct role role;

	if (options->role && role_load(ws, options->role, &role, &reported_at_launch) &&
	    role.max_turns)
		return role.max_turns;
	return config_number(ws, CONFIG_MAX_TURNS);
}

bool launch_find_executor(const struct workspace *ws, const struct launch_options *options,
			  const struct executor **x, struct err *e)
{
	struct role role;

	return (!options->role || role_load(ws, options->role, &role, e)) &&
	       executor_resolve(ws, options->executor, options->role ? &role : NULL, x, e);
}

bool launch_choose_sandbox(const struct workspace *ws, struct err *e)
{
	return backend_choose(ws->arena, config_text(ws, CONFIG_SANDBOX), e);
}

bool launch_find_confinement(const struct workspace *ws, bool cooperative, bool *unconfined,
			     struct err *e)
{
	if (!config_validate(ws, e))
		return false;
	*unconfined = !launch_choose_sandbox(ws, e);
	/* A pinned back end may have failed where the other works. */
	if (str_index(backend_names, config_text(ws, CONFIG_SANDBOX)) >= 0)
		return !*unconfined;
	if (*unconfined && cooperative)
		report_warning(ws->report,
			       "there is no sandbox: agents and checks have your full access");
	return !*unconfined || cooperative;
}

bool launch_claims(const struct launch_options *options, const struct task *t, strv *claims,
		   struct err *e)
{
	strv stored = doc_list(&t->doc, "claims");

	return claims_normalize(t->doc.arena, options->claims.len ? &options->claims : &stored,
				claims, e);
}

strv launch_argv(const struct launch *launch, bool unconfined)
{
	struct adapter adapter = launch->adapter;
	struct arena *a = adapter.doc.arena;
	strv argv = {0};

	if (launch->token_mode == TOKENS_BY_RUNTIME)
		strv_extend(a, &adapter.limit_args,
			    ARGV(adapter_get(&adapter, "token_limit_flag"),
				 str_format(a, "%d", launch->options.max_tokens)));
	strv_push(a, &argv, launch->program);
	strv_extend(a, &argv,
		    adapter_arguments(&adapter, launch->grant, launch->model, unconfined).items);
	return argv;
}

void launch_describe(const struct launch *launch, struct datum *described)
{
	put_text(described, "runtime", launch->adapter.name);
	put_text(described, "executor", launch->executor ? launch->executor->name : NULL);
	put_text(described, "grant", grant_names[launch->grant]);
	put_list(described, "argv", launch_argv(launch, false).items);
}

bool launch_accepts_prompt(const struct launch *launch, struct str prompt, struct err *e)
{
	return launch->adapter.mode != INVOKE_ARG || prompt.len < ARGUMENT_MAX_BYTES ||
	       err_set(e, ERR_REFUSED,
		       "runtime %s takes its prompt as an argument, which holds %d KiB, and "
		       "this one has %zu KiB; set its invoke_mode to stdin, or shorten the task",
		       launch->adapter.name, ARGUMENT_MAX_BYTES / 1024, prompt.len / 1024);
}
