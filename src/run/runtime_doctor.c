#include "run/runtime_doctor.h"

#include "base/asset.h"
#include "base/clock.h"
#include "run/capability.h"
#include "run/context.h"
#include "run/outward.h"
#include "run/probe_cache.h"
#include "run/widening.h"
#include "sandbox/backend.h"
#include "sandbox/proof.h"

static const char *provenance_of(const struct probe_verdict *verdict)
{
	return verdict->time_s ? "probed" : "declared";
}

void probe_describe(struct arena *a, const struct probe_verdict *verdict, struct datum *described)
{
	put_text(described, "state", probe_state_names[verdict->state]);
	put_text(described, "layer", verdict->layer);
	put_text(described, "detail", verdict->detail);
	put_text(described, "provenance", provenance_of(verdict));
	put_text(described, "command_timestamp",
		 verdict->time_s ? clock_stamp_at(a, verdict->time_s) : clock_stamp(a));
}

/* What rules a launch out before any probe; its layer is NULL if nothing does. */
static struct probe_verdict obstacle(const struct launch *launch, const char *no_sandbox)
{
	if (!launch->program)
		return (struct probe_verdict){PROBE_INCOMPATIBLE, "binary",
					      "it is missing or not executable; install it"};
	if (launch->grant == GRANT_RW && !adapter_can_write(&launch->adapter))
		return (struct probe_verdict){PROBE_INCOMPATIBLE, "grant",
					      "it grants no write tool; use a -rw preset"};
	return (struct probe_verdict){PROBE_INCOMPATIBLE, no_sandbox ? "sandbox" : NULL,
				      no_sandbox};
}

static void put_warnings(const struct workspace *ws, const struct launch *launch, bool runnable,
			 struct datum *warnings)
{
	struct arena *a = ws->arena;
	const struct adapter *adapter = &launch->adapter;
	strv commands = runnable ? probe_missing_commands(ws, launch) : (strv){0};
	strv classes = context_undeclared(adapter);

	if (!adapter->usage_format && asset_get("harnesses", adapter_family(adapter)))
		put_text(warnings, NULL,
			 "it has no usage_format, so its progress and its tokens go unseen");
	if (commands.len)
		put_text(warnings, NULL,
			 str_format(a, "its verbs name commands that it does not list: %s",
				    strv_summary(a, &commands)));
	if (classes.len)
		put_text(warnings, NULL,
			 str_format(a, "its context_provenance does not declare %s",
				    str_join(a, classes.items, ", ")));
}

static void examine(const struct workspace *ws, const struct launch *launch, const char *no_sandbox,
		    struct datum *report)
{
	const struct adapter *adapter = &launch->adapter;
	const char *strategy = doc_get(&adapter->doc, "behavioral_preflight");
	struct probe_verdict verdict = obstacle(launch, no_sandbox);
	bool runnable = !verdict.layer;

	if (runnable)
		verdict = probe_launch(ws, launch, PROBE_AFRESH);
	put_text(report, "runtime", adapter->name);
	put_text(report, "binary", adapter->binary);
	put_text(report, "version", runnable ? probe_version(ws, launch) : NULL);
	put_text(report, "presence", launch->program ? "present" : "missing");
	put_text(report, "grant", grant_names[launch->grant]);
	probe_describe(ws->arena, &verdict, put_object(report, "launch"));
	put_text(report, "behavioral_preflight", strategy);
	put_text(report, "behavioral_preflight_provenance", strategy ? "declared" : NULL);
	put_list(report, "capabilities", capabilities_of(adapter, launch->grant).items);
	put_text(report, "outward_reach", outward_warning(ws, adapter, launch->grant));
	put_warnings(ws, launch, runnable, put_array(report, "warnings"));
}

static void describe_sandbox(struct arena *a, const strv *refused, struct datum *described)
{
	put_text(described, "backend", backend_names[backend_in_use()]);
	put_list(described, "refused", refused->items);
	put_list(described, "not_enforced", backend_limits(a).items);
}

static bool choose(const struct workspace *ws, const char *name, enum grant grant,
		   adapter_list *adapters, struct err *e)
{
	strv names = {0};

	if (!name && !adapter_load_all(ws, adapters, e))
		return false;
	if (name)
		strv_push(ws->arena, &names, name);
	else if (!adapters->len)
		names = asset_names(ws->arena, "harnesses");
	vec_each (wanted, &names) {
		struct adapter adapter;

		if (!adapter_load(ws, *wanted, grant, &adapter, e))
			return false;
		vec_push(ws->arena, adapters, adapter);
	}
	return true;
}

bool runtime_doctor(const struct workspace *ws, const char *name, enum grant grant,
		    struct datum *reports, struct err *e)
{
	adapter_list adapters = {0};
	struct err no_sandbox;
	bool unconfined;
	strv refused;

	if (!choose(ws, name, grant, &adapters, e))
		return false;

	bool confined = launch_find_confinement(ws, false, &unconfined, &no_sandbox) &&
			sandbox_prove(ws->arena, &refused, &no_sandbox);
	vec_each (adapter, &adapters) {
		struct launch launch = {*adapter, adapter_program(ws, adapter), .grant = grant};
		struct datum *report = push_object(reports);
		bool fits = confined && widening_permit_runtime(ws, &launch.adapter, &no_sandbox) &&
			    capabilities_fit_sandbox(&launch, &no_sandbox);

		examine(ws, &launch, fits ? NULL : no_sandbox.text, report);
		/* The sandbox is the same for all, so it is described once, after the last. */
		if (confined && adapter == &adapters.items[adapters.len - 1])
			describe_sandbox(ws->arena, &refused, put_object(report, "sandbox"));
	}
	return true;
}
