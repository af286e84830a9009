#include "run/launch.h"

#include "plan/claims.h"
#include "sandbox/sandbox.h"
#include "store/config.h"

/* The kernel's limit on one argument. */
enum {
	ARGUMENT_MAX_BYTES = 128 * 1024
};

static bool resolve_runtime(const struct workspace *ws, struct launch *launch, struct err *e)
{
	const char *name =
		str_or(launch->options.runtime, launch->role ? launch->role->runtime : NULL);
	struct adapter *adapter = &launch->adapter;

	if (!(name ? adapter_load(ws, name, launch->grant, adapter, e)
		   : adapter_choose(ws, launch->grant, adapter, e)))
		return false;
	launch->program = adapter_program(ws, adapter);
	if (!launch->program)
		return err_set(
			e, ERR_FAILED,
			"runtime %s needs %s, which is missing or not executable; install it, or "
			"choose another --runtime",
			adapter->name, adapter->binary);
	if (launch->grant == GRANT_RW && !adapter_can_write(adapter))
		return err_set(e, ERR_REFUSED,
			       "runtime %s grants no write tool; use one made from a -rw preset",
			       adapter->name);

	launch->model = str_or(launch->options.model, launch->role ? launch->role->model : NULL);
	if (launch->model && !doc_get(&adapter->doc, "model_flag")) {
		report_warning(ws->report,
			       "runtime %s has no model flag, so it uses its default, not %s",
			       adapter->name, launch->model);
		launch->model = NULL;
	}
	return true;
}

static bool resolve_token_limit(const struct workspace *ws, struct launch *launch, struct err *e)
{
	const struct launch_options *options = &launch->options;
	int limit = options->max_tokens;

	if (options->budget && (!limit || options->budget < limit))
		limit = options->budget;
	if (adapter_has_live_usage(&launch->adapter))
		launch->token_limit = limit;
	else if (options->max_tokens && !options->allow_advisory_tokens)
		return err_set(
			e, ERR_REFUSED,
			"runtime %s does not count tokens as it runs, so --max-tokens cannot hold; "
			"add --allow-advisory-tokens to launch anyway",
			launch->adapter.name);
	else if (limit)
		report_warning(ws->report,
			       "ADVISORY ONLY: runtime %s does not count tokens as it runs",
			       launch->adapter.name);
	return true;
}

bool launch_resolve(const struct workspace *ws, const struct actor *caller,
		    const struct launch_options *options, struct launch *launch, struct err *e)
{
	struct role *role = options->role ? arena_new(ws->arena, struct role) : NULL;

	*launch = (struct launch){.role = role, .options = *options};
	return (!role || role_load(ws, options->role, role, e)) &&
	       role_resolve_grant(role, options->grant, caller, &launch->grant, e) &&
	       resolve_runtime(ws, launch, e) && resolve_token_limit(ws, launch, e);
}

bool launch_find_confinement(const struct workspace *ws, bool cooperative, bool *unconfined,
			     struct err *e)
{
	if (!config_validate(ws, e))
		return false;
	*unconfined = !sandbox_probe(ws->arena, e);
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
	struct arena *a = launch->adapter.doc.arena;
	strv argv = {0};

	strv_push(a, &argv, launch->program);
	strv_extend(a, &argv,
		    adapter_arguments(&launch->adapter, launch->grant, launch->model, unconfined)
			    .items);
	return argv;
}

void launch_describe(const struct launch *launch, struct datum *described)
{
	put_text(described, "runtime", launch->adapter.name);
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
