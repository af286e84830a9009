#include "team/role_edit.h"

#include "git/history.h"
#include "team/definition.h"
#include "team/skill.h"

static bool check(const struct role *role, struct err *e)
{
	if (str_index(ARGV(ROLE_HUMAN, "root"), role->name) >= 0)
		return err_set(e, ERR_USAGE, "'%s' stands for the operator; choose another name",
			       role->name);
	if (role->cost_tier >= COST_TIER_UNSET)
		return err_set(e, ERR_USAGE, "--cost-tier must be from 1 to %d",
			       COST_TIER_UNSET - 1);
	return definition_check_name("role", role->name, e);
}

static void set_number(struct doc *d, const char *key, double number)
{
	if (number > 0)
		doc_set(d, key, str_format(d->arena, "%.10g", number));
}

/* False if no key has any effect. */
static bool set_rules(struct doc *d, const struct role *role)
{
	size_t before = d->fields.len;

	doc_set_list(d, "skills", role->skills.items);
	doc_set_list(d, "scope", role->scope.items);
	doc_set_list(d, "out_of_scope", role->out_of_scope.items);
	doc_set_list(d, "shortcuts", role->shortcuts.items);
	doc_set_list(d, "escalate_to", role->escalate_to.items);
	doc_set_list(d, "fallback_to", role->fallback_to.items);
	doc_set(d, "grant", role->grant);
	doc_set(d, "role_kind", role->kind);
	set_number(d, "wip", role->wip);
	doc_set(d, "runtime", role->runtime);
	doc_set(d, "model_id", role->model);
	set_number(d, "cost_tier", role->cost_tier);
	set_number(d, "max_task_points", role->max_points);
	set_number(d, "context_limit", role->context_limit);
	doc_set_list(d, "capability_tags", role->capability_tags.items);
	doc_set_list(d, "fallback", role->fallback.items);
	set_number(d, "max_turns", role->max_turns);
	set_number(d, "budget", role->budget);
	doc_set(d, "executor", role->executor);
	resources_write(&role->resources, d);
	return d->fields.len > before;
}

static void warn_of_loose_ends(const struct workspace *ws, const struct role *role)
{
	struct skill skill;
	struct err missing;

	vec_each (name, &role->skills)
		if (!skill_load(ws, *name, &skill, &missing))
			report_warning(ws->report, "%s", missing.text);
	vec_each (name, &role->fallback_to)
		if (!role_exists(ws, *name, &missing))
			report_warning(ws->report, "%s", missing.text);
	vec_each (name, &role->escalate_to)
		if (!str_equal(*name, ROLE_HUMAN) && !role_exists(ws, *name, &missing))
			report_warning(ws->report, "%s", missing.text);
}

bool role_add(struct workspace *ws, const struct actor *actor, const struct role *role,
	      struct err *e)
{
	struct arena *a = ws->arena;
	struct doc d = doc_new_object(a, str_format(a, "role-%s", role->name), "role", actor->id);
	const char *path = role_path(a, role->name);
	auto_txn struct txn txn = {0};

	if (!check(role, e) || !resources_check(a, &role->resources, e) || !txn_begin(ws, &txn, e))
		return false;
	if (txn_exists(&txn, path))
		return err_set(e, ERR_FAILED, "role %s already exists; edit " WORKSPACE_DIR "/%s",
			       role->name, path);
	doc_set(&d, "name", role->name);
	doc_set(&d, "version", "v1");
	doc_set(&d, "summary", role->summary);
	if (!set_rules(&d, role) && !role->prompt)
		report_warning(ws->report,
			       "role %s changes nothing about an agent; give it a kind, grant, "
			       "scope or skill in " WORKSPACE_DIR "/%s",
			       role->name, path);
	doc_append(&d, str_format(a, "# %s\n%s", role->name,
				  markdown_as_prose(a, str_or(role->prompt, role->summary))));
	warn_of_loose_ends(ws, role);
	txn_put(&txn, path, d.text);
	return txn_commit(&txn, e);
}

bool role_bump(struct workspace *ws, const char *name, const char *runtime, const char **version,
	       struct err *e)
{
	return role_exists(ws, name, e) &&
	       definition_bump(ws, role_path(ws->arena, name), doc_load,
			       runtime ? ARGV("runtime", runtime) : NULL, version, e);
}

strv role_history(const struct workspace *ws, const char *name)
{
	const char *file = workspace_path(ws, "%s", role_path(ws->arena, name));
	struct err untracked;
	struct repo repo;
	strv commits = {0};

	if (repo_open(ws->arena, ws->root, &repo, &untracked))
		git_file_log(&repo, file, &commits, &untracked);
	return commits;
}
