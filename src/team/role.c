#include "team/role.h"

#include "base/asset.h"
#include "base/clock.h"

bool role_load(const struct workspace *ws, const char *name, struct role *role, struct err *e)
{
	strv known;
	struct doc d;

	if (!workspace_names(ws, "roles", &known, e))
		return false;
	if (!strv_has(&known, name))
		return err_unknown(e, "role", name, &known, "roles are the files in .dacli/roles");
	if (!doc_load(ws->arena, workspace_path(ws, "roles/%s.md", name), &d, e))
		return false;

	const char *points = str_or(doc_get(&d, "max_task_points"), doc_get(&d, "max_points"));
	*role = (struct role){
		.name = name,
		.grant = doc_get(&d, "grant"),
		.runtime = doc_get(&d, "runtime"),
		.model = str_or(doc_get(&d, "model_id"), doc_get(&d, "model")),
		.kind = doc_get(&d, "role_kind"),
		.prompt = str_equal(doc_prose(&d), doc_get(&d, "summary")) ? NULL : doc_prose(&d),
		.max_points = strtod(str_or(points, "0"), NULL),
	};
	return str_to_int(str_of(str_or(doc_get(&d, "wip"), "0")), &role->wip) ||
	       err_set(e, ERR_FAILED, "role %s: wip must be a whole number", name);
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
	vec_each (role, &roles)
		if (str_equal(doc_get(&role->doc, "runtime"), runtime))
			return err_set(e, ERR_REFUSED,
				       "role %s uses runtime %s; change .dacli/roles/%s.md first",
				       role->name, runtime, role->name);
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
	txn_put(txn, str_format(a, "roles/%s.md", name), d.text);
	return true;
}
