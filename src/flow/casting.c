#include "flow/casting.h"

#include <limits.h>
#include <math.h>
#include <sys/param.h>

#include "flow/terms.h"
#include "plan/claims.h"
#include "run/harness.h"
#include "store/config.h"
#include "store/mentions.h"
#include "team/routing.h"

#define DEFAULT_IMPLEMENTER "fixer"

enum {
	SECONDS_PER_POINT = 300
};

struct cast cast_as_given(const struct job_options *options, const struct task *t)
{
	struct cast cast = {*options};
	struct err invalid;

	if (!launch_claims(&options->launch, t, &cast.reach, &invalid))
		cast.reach = (strv){0};
	return cast;
}

/* Every task names its check, and that is no reason for them to take turns. */
static strv derive_reach(const struct project *project, const struct task *t)
{
	struct arena *a = t->doc.arena;
	strv named = paths_mentioned(
		a, str_of(str_format(a, "%s\n%s", t->title, str_or(task_description(t), ""))));
	strv of_checks =
		paths_mentioned(a, str_of(str_join(a, stored_checks(t, project).items, "\n")));
	strv reach = {0};

	vec_each (path, &named) {
		struct err outside;
		strv given = {0};
		strv clean;

		strv_push(a, &given, *path);
		if (!strv_has(&of_checks, *path) && claims_normalize(a, &given, &clean, &outside))
			strv_extend(a, &reach, clean.items);
	}
	return reach;
}

static bool can_write(const struct workspace *ws, const struct launch_options *options,
		      const struct role *role)
{
	struct adapter adapter;
	struct err unfit;

	if (role->grant && !str_equal(role->grant, grant_names[GRANT_RW]))
		return false;
	if (!options->harnesses.len || options->runtime)
		return true;

	route_list routes = routes_from(ws, (struct route){role, role->runtime}, GRANT_RW);
	vec_each (route, &routes)
		if (!route->runtime ||
		    (adapter_load(ws, route->runtime, GRANT_RW, &adapter, &unfit) &&
		     harness_permits(&options->harnesses, &adapter, &unfit)))
			return true;
	return false;
}

static bool phase_excludes(const struct workspace *ws, const struct project *project,
			   const char *name)
{
	strv allowed = doc_list(&project->doc, "phase_allows");
	struct err unknown;
	struct role role;

	return allowed.len && role_load(ws, name, &role, &unknown) && role.kind &&
	       !strv_has(&allowed, role.kind);
}

/* Where every role's limits exclude the task it still gets one, so that its job says why. */
static void choose_role(const struct workspace *ws, const struct project *project,
			const struct task *t, struct cast *cast)
{
	struct launch_options *launch = &cast->options.launch;
	struct err unfit;

	cast->reason = "the role that was given";
	if (launch->role && !phase_excludes(ws, project, launch->role))
		return;

	role_list candidates = route_candidates(ws, project, t);
	vec_each (role, &candidates) {
		if (!can_write(ws, launch, role))
			continue;
		if (role_may_take(role, project, t, &unfit)) {
			launch->role = role->name;
			cast->reason = str_format(ws->arena, "the cheapest capable %s", role->kind);
			return;
		}
		launch->role = str_or(launch->role, role->name);
	}
	if (launch->role) {
		cast->reason = "no role may take it";
	} else if (role_exists(ws, DEFAULT_IMPLEMENTER, &unfit)) {
		launch->role = DEFAULT_IMPLEMENTER;
		cast->reason = "the default implementer";
	} else {
		cast->reason = "there is no role for it";
	}
}

static int timeout_for(const struct task *t)
{
	struct estimate estimate;
	double points = task_estimate(t, &estimate) ? estimate_expected(&estimate) : 0;

	return (int)fmin(SECONDS_PER_POINT * fmax(points, 1), INT_MAX / 1000.0);
}

struct cast cast_by_routing(const struct runner *runner, const struct job_options *options,
			    const struct task *t)
{
	/* This is asked again and again, and the job warns of the same things once. */
	struct workspace ws = workspace_in(runner->ws, t->doc.arena);
	struct cast cast = cast_as_given(options, t);
	struct job_options *own = &cast.options;
	struct err reported_by_job;
	struct project project;
	struct role role;

	ws.report = &report_nowhere;
	if (!project_load(&ws, t->file.project, &project, &reported_by_job))
		return cast;
	choose_role(&ws, &project, t, &cast);
	if (own->launch.role && role_load(&ws, own->launch.role, &role, &reported_by_job) &&
	    role.wip)
		own->attempts = MIN(own->attempts, role.wip);
	if (!cast.reach.len)
		cast.reach = derive_reach(&project, t);
	if (!own->max_turns)
		own->max_turns = launch_default_turns(&ws, &own->launch);
	if (!own->turn_timeout_s && !config_is_set(&ws, CONFIG_TURN_TIMEOUT))
		own->turn_timeout_s = timeout_for(t);
	return cast;
}
