#include "team/role.h"

#include "base/asset.h"
#include "team/definition.h"

const char *const role_kind_names[] = {"researcher",  "planner",  "designer",
				       "implementer", "reviewer", NULL};

const char *role_path(struct arena *a, const char *name)
{
	return str_format(a, "roles/%s.md", name);
}

bool role_exists(const struct workspace *ws, const char *name, struct err *e)
{
	strv known;

	return workspace_names(ws, "roles", &known, e) &&
	       (strv_has(&known, name) ||
		err_unknown(e, "role", name, &known, "see `dacli role list`"));
}

static bool read_count(const struct doc *d, const char *key, int *count, struct err *e)
{
	return str_to_int(str_of(str_or(doc_get(d, key), "0")), count) ||
	       err_set(e, ERR_FAILED, "%s must be a whole number", key);
}

/* A cap that cannot be read must not pass for none. */
static bool read_points(const struct doc *d, double *points, struct err *e)
{
	const char *key = doc_get(d, "max_task_points") ? "max_task_points" : "max_points";
	char *end;

	*points = strtod(str_or(doc_get(d, key), "0"), &end);
	return (!*end && *points >= 0) ||
	       err_set(e, ERR_FAILED, "%s must be a number from 0 up", key);
}

static bool read_role(const struct workspace *ws, const char *name, struct role *role,
		      struct err *e)
{
	struct doc d;

	if (!doc_load(ws->arena, workspace_path(ws, "%s", role_path(ws->arena, name)), &d, e))
		return false;

	strv runtimes = doc_list(&d, "runtime");
	const char *model = str_or(doc_get(&d, "model_id"), doc_get(&d, "model"));
	*role = (struct role){
		.name = name,
		.grant = doc_get(&d, "grant"),
		.runtime = runtimes.len ? runtimes.items[0] : NULL,
		.model = str_equal(model, "default") ? NULL : model, /* the runtime chooses */
		.kind = doc_choice(&d, "role_kind", role_kind_names),
		.prompt = str_equal(doc_prose(&d), doc_get(&d, "summary")) ? NULL : doc_prose(&d),
		.version = definition_version(&d),
		.summary = doc_get(&d, "summary"),
		.skills = doc_list(&d, "skills"),
		.scope = doc_list(&d, "scope"),
		.out_of_scope = doc_list(&d, "out_of_scope"),
		.shortcuts = doc_list(&d, "shortcuts"),
		.escalate_to = doc_list(&d, "escalate_to"),
		.capability_tags = doc_list(&d, "capability_tags"),
		.runtimes = runtimes,
		.fallback = doc_list(&d, "fallback"),
		.fallback_to = doc_list(&d, "fallback_to"),
		.executor = doc_get(&d, "executor"),
		.resources = resources_read(&d),
	};
	return (read_points(&d, &role->max_points, e) && read_count(&d, "wip", &role->wip, e) &&
		read_count(&d, "max_turns", &role->max_turns, e) &&
		read_count(&d, "budget", &role->budget, e) &&
		read_count(&d, "cost_tier", &role->cost_tier, e) &&
		read_count(&d, "context_limit", &role->context_limit, e)) ||
	       err_set(e, ERR_FAILED, "role %s: %s; edit " WORKSPACE_DIR "/%s", name, e->text,
		       role_path(ws->arena, name));
}

bool role_load(const struct workspace *ws, const char *name, struct role *role, struct err *e)
{
	return role_exists(ws, name, e) && read_role(ws, name, role, e);
}

bool role_load_all(const struct workspace *ws, bool strict, role_list *roles, struct err *e)
{
	strv names;

	*roles = (role_list){0};
	if (!workspace_names(ws, "roles", &names, e))
		return false;
	vec_each (name, &names) {
		struct role role;

		if (read_role(ws, *name, &role, e))
			vec_push(ws->arena, roles, role);
		else if (strict)
			return false;
		else
			report_warning(ws->report, "skipped %s", e->text);
	}
	return true;
}

bool role_resolve_grant(const struct role *role, const char *wanted, const struct actor *caller,
			enum grant *grant, struct err *e)
{
	const char *ceiling = role ? role->grant : NULL;

	*grant = str_equal(str_or(wanted, ceiling), "rw") ? GRANT_RW : GRANT_RO;
	if (*grant == GRANT_RW && ceiling && !str_equal(ceiling, "rw"))
		return err_set(e, ERR_REFUSED,
			       "role %s is read-only; choose a role with the rw grant", role->name);
	return *grant <= caller->grant ||
	       err_set(e, ERR_REFUSED,
		       "%s is read-only, and cannot hand out the rw grant; ask a writer",
		       caller->id);
}

int role_occupancy(const struct role *role, const lease_list *live)
{
	int count = 0;

	vec_each (lease, live)
		count += str_equal(lease->role, role->name);
	return count;
}

bool role_has_room(const struct role *role, const lease_list *live, struct err *e)
{
	return !role || !role->wip || role_occupancy(role, live) < role->wip ||
	       err_set(e, ERR_REFUSED,
		       "role %s is at its limit of %d live runs; wait for one to end", role->name,
		       role->wip);
}

bool role_may_take(const struct role *role, const struct project *project, const struct task *t,
		   struct err *e)
{
	strv allowed = doc_list(&project->doc, "phase_allows");
	struct estimate estimate;
	bool sized = task_estimate(t, &estimate);

	if (role->max_points > 0 && !sized && !str_equal(role->kind, "planner"))
		return err_set(
			e, ERR_REFUSED,
			"role %s takes at most %g points and %s has no estimate; give it one",
			role->name, role->max_points, t->file.name);
	if (role->max_points > 0 && estimate_expected(&estimate) > role->max_points)
		return err_set(e, ERR_REFUSED,
			       "role %s takes at most %g points and %s has %.1f; split the task or "
			       "choose another role",
			       role->name, role->max_points, t->file.name,
			       estimate_expected(&estimate));
	if (role->kind && allowed.len && !strv_has(&allowed, role->kind))
		return err_set(e, ERR_REFUSED,
			       "the phase of project %s allows only %s, and role %s is of kind %s; "
			       "choose another role",
			       project->slug, strv_summary(t->doc.arena, &allowed), role->name,
			       role->kind);
	return true;
}

bool roles_avoid_runtime(const struct workspace *ws, const char *runtime, struct err *e)
{
	named_doc_list roles;

	if (!workspace_docs(ws, "roles", &roles, e))
		return false;
	vec_each (role, &roles) {
		strv preferred = doc_list(&role->doc, "runtime");
		strv fallback = doc_list(&role->doc, "fallback");

		if (strv_has(&preferred, runtime) || strv_has(&fallback, runtime))
			return err_set(e, ERR_REFUSED,
				       "role %s uses runtime %s; change .dacli/roles/%s.md first",
				       role->name, runtime, role->name);
	}
	return true;
}

bool roster_roles(struct arena *a, const char *roster, strv *roles, struct err *e)
{
	const char *text = asset_get("rosters", roster);
	strv known = asset_names(a, "rosters");
	struct doc d;

	if (!text)
		return err_set(e, ERR_USAGE, "there is no roster '%s'; choose from %s", roster,
			       strv_summary(a, &known));
	if (!doc_parse(a, roster, str_of(text), &d, e))
		return false;
	*roles = doc_list(&d, "roles");
	return true;
}

bool role_add_builtin(struct txn *txn, const char *name, const char *author, struct err *e)
{
	struct arena *a = txn->ws->arena;
	struct doc d = doc_new_object(a, str_format(a, "role-%s", name), "role", author);
	struct doc builtin;

	if (!doc_parse(a, name, str_of(asset_get("roles", name)), &builtin, e))
		return false;
	doc_set(&d, "name", name);
	doc_set(&d, "version", "v1");
	doc_copy_fields(&d, &builtin);
	doc_append(&d, str_format(a, "# %s\n%s", name, doc_prose(&builtin)));
	txn_put(txn, role_path(a, name), d.text);
	return true;
}
