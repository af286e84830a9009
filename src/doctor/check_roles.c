/* Roles that cannot be used as they are written. */
#include "doctor/checks.h"
#include "run/adapter.h"
#include "store/agent_query.h"
#include "team/role.h"

static void check_metadata(const struct exam *exam, const struct role *role, const struct doc *d)
{
	const char *name = doc_get(d, "name");

	if (!role->summary)
		complain(exam, "role-metadata", "roles/%s.md has no summary; add one", role->name);
	if (name && !str_equal(name, role->name))
		complain(exam, "role-metadata", "roles/%s.md has the name '%s'; make the two agree",
			 role->name, name);
	if (role->grant && str_index(grant_names, role->grant) < 0)
		complain(exam, "role-metadata", "roles/%s.md has the grant '%s'; make it ro or rw",
			 role->name, role->grant);
}

/* The sandbox makes any runtime read-only, so only a writer can be let down by its runtime. */
static void check_runtime(const struct exam *exam, const struct role *role)
{
	enum grant grant = str_equal(role->grant, "rw") ? GRANT_RW : GRANT_RO;
	struct adapter adapter;
	struct err unusable;

	if (!adapter_load(exam->ws, role->runtime, grant, &adapter, &unusable))
		complain(exam, "role-metadata", "roles/%s.md: %s", role->name, unusable.text);
	else if (grant == GRANT_RW && !adapter_can_write(&adapter))
		complain(
			exam, "grant-runtime-mismatch",
			"role %s is rw, but its runtime %s grants no write tool; use one made from "
			"a -rw preset",
			role->name, role->runtime);
}

/* An identity made for a run counts only while that run is alive. */
static int agents_at_work(const struct exam *exam, const agent_summary_list *agents,
			  const struct role *role)
{
	int count = role_occupancy(role, &exam->live);

	vec_each (agent, agents)
		count += !agent->retired && !agent->actor.task_id &&
			 str_equal(agent->actor.role, role->name);
	return count;
}

bool check_roles(const struct exam *exam, struct err *e)
{
	agent_summary_list agents = {0}; /* read only if a role has a limit */
	strv names;

	if (!workspace_names(exam->ws, "roles", &names, e))
		return false;
	vec_each (name, &names) {
		struct err broken;
		struct role role;
		struct doc d;

		if (!role_load(exam->ws, *name, &role, &broken) ||
		    !doc_load(exam->ws->arena, workspace_path(exam->ws, "roles/%s.md", *name), &d,
			      &broken)) {
			complain(exam, "role-metadata", "%s", broken.text);
			continue;
		}
		check_metadata(exam, &role, &d);
		if (role.runtime)
			check_runtime(exam, &role);
		if (!role.wip)
			continue;
		if (!agents.len && !agent_summaries(exam->ws, &agents, e))
			return false;

		int count = agents_at_work(exam, &agents, &role);
		if (count > role.wip)
			complain(exam, "wip-exceeded",
				 "role %s has %d agents and a limit of %d; retire some, or raise "
				 "its wip",
				 *name, count, role.wip);
	}
	return true;
}
