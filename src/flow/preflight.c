#include "flow/preflight.h"

#include "flow/terms.h"
#include "run/capability.h"
#include "run/context.h"
#include "run/contract.h"
#include "run/outward.h"
#include "run/probe_cache.h"
#include "run/runtime_doctor.h"
#include "run/taint_gate.h"
#include "run/verb.h"
#include "store/lease.h"

struct findings {
	struct arena *arena;
	strv problems;
	struct err latest;
};

/* For a check that was given &f->latest. */
static bool note(struct findings *f, bool passed)
{
	if (!passed)
		strv_push(f->arena, &f->problems, str_dup(f->arena, str_of(f->latest.text)));
	return passed;
}

static void check_task(const struct workspace *ws, const struct launch *launch,
		       const struct task *t, struct findings *f, struct datum *described)
{
	struct project project;
	struct lineage shown;

	if (!note(f, project_load(ws, t->file.project, &project, &f->latest)))
		return;

	strv checks = stored_checks(t, &project);
	note(f, !launch->role || role_may_take(launch->role, &project, t, &f->latest));
	note(f, capabilities_require(launch, &checks, &f->latest));
	note(f, verb_permit(launch, t, &f->latest));
	if (!note(f, taint_foresee(ws, launch, t, &shown, &f->latest)))
		return;
	taint_describe(&shown, described);
	note(f, taint_permits(&launch->options, t, &shown, &f->latest));
}

bool preflight(const struct workspace *ws, const struct actor *caller,
	       const struct launch_options *options, const struct task *t, struct datum *described,
	       struct err *e)
{
	struct findings f = {ws->arena};
	struct launch launch;
	lease_list live;
	bool unconfined;

	if (!options->role && !options->runtime)
		return err_set(e, ERR_USAGE, "give --runtime or --role, to say what to examine");
	if (!note(&f, launch_resolve(ws, caller, options, &launch, &f.latest)) &&
	    !launch.adapter.binary) {
		*e = f.latest;
		return false;
	}
	put_text(described, "runtime", launch.adapter.name);
	put_text(described, "grant", grant_names[launch.grant]);

	if (note(&f, launch_find_confinement(ws, options->cooperative, &unconfined, &f.latest)) &&
	    launch.program) {
		struct probe_verdict verdict = probe_launch(ws, &launch, PROBE_UNPROVEN);

		probe_describe(ws->arena, &verdict, put_object(described, "launch"));
		note(&f, probe_require(&launch, verdict, &f.latest));
	}
	note(&f, leases_live(ws, &live, &f.latest) && role_has_room(launch.role, &live, &f.latest));
	if (t)
		check_task(ws, &launch, t, &f, described);

	put_list(described, "context_provenance", context_provenance(&launch).items);
	put_list(described, "user_sources", context_sources(&launch.adapter).items);
	put_bool(described, "user_sources_shown", options->allow_user_config);
	put_text(described, "outward_reach", outward_warning(ws, &launch.adapter, launch.grant));
	put_list(described, "problems", f.problems.items);
	if (f.problems.len)
		return err_set(e, ERR_REFUSED, "the launch would be refused: %s",
			       str_join(ws->arena, f.problems.items, "; also, "));
	contract_describe(&launch, put_object(described, "contract"));
	return true;
}
