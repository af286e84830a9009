#include "run/executor_edit.h"

#include "base/asset.h"
#include "store/config.h"

static bool start_from_preset(const struct executor_draft *draft, struct doc *d, const char **prose,
			      struct err *e)
{
	struct arena *a = d->arena;
	const char *name = str_or(draft->preset, draft->name);
	const char *text = asset_get(EXECUTORS.folder, name);
	struct doc preset;

	*prose = "";
	if (!text)
		return !draft->preset ||
		       err_set(e, ERR_USAGE, "there is no preset '%s'; choose from %s", name,
			       str_join(a, asset_names(a, EXECUTORS.folder).items, ", "));
	if (!doc_parse(a, name, str_of(text), &preset, e))
		return false;
	doc_copy_fields(d, &preset);
	*prose = doc_prose(&preset);
	return true;
}

static void apply_overrides(const struct executor_draft *draft, struct doc *d)
{
	strv env = doc_list(d, "env_passthrough");

	if (draft->command.len)
		doc_set_list(d, "command", draft->command.items);
	if (draft->through_shell)
		doc_set(d, "through_shell", "true");
	if (draft->tracked_only)
		doc_set(d, "tracked_only", "true");
	if (draft->env.len) {
		strv_extend(d->arena, &env, draft->env.items);
		doc_set_list(d, "env_passthrough", env.items);
	}
	doc_set_list(d, "options", draft->options.items);
	doc_set_list(d, "hosts", draft->hosts.items);
	doc_set(d, "program", draft->program);
	doc_set(d, "cache", draft->cache);
}

bool executor_add(struct workspace *ws, const struct actor *actor,
		  const struct executor_draft *draft, struct executor *added, struct err *e)
{
	struct arena *a = ws->arena;
	struct doc d =
		doc_new_object(a, str_format(a, "ex-%s", draft->name), "executor", actor->id);
	struct err missing;
	const char *prose;

	if (str_equal(draft->name, EXECUTOR_LOCAL))
		return err_set(e, ERR_USAGE,
			       "'" EXECUTOR_LOCAL "' stands for this machine; choose another name");
	doc_set(&d, "name", draft->name);
	if (!start_from_preset(draft, &d, &prose, e))
		return false;
	apply_overrides(draft, &d);
	doc_append(&d, str_format(a, "# %s\n%s", draft->name, prose));
	if (!executor_parse(draft->name, &d, added, e) ||
	    !named_create(ws, &EXECUTORS, draft->name, d.text, e))
		return false;
	if (!executor_is_installed(a, added, &missing))
		report_warning(ws->report, "%s", missing.text);
	return true;
}

static bool check_unused(const struct workspace *ws, const char *name, struct err *e)
{
	named_doc_list roles;

	if (str_equal(config_text(ws, CONFIG_DEFAULT_EXECUTOR), name))
		return err_set(e, ERR_REFUSED,
			       "%s is the default executor; run `dacli config default_executor "
			       "--unset` first",
			       name);
	if (!workspace_docs(ws, "roles", &roles, e))
		return false;
	vec_each (role, &roles)
		if (str_equal(doc_get(&role->doc, "executor"), name))
			return err_set(e, ERR_REFUSED,
				       "role %s uses executor %s; change " WORKSPACE_DIR
				       "/%s first",
				       role->name, name, role_path(ws->arena, role->name));
	return true;
}

bool executor_remove(struct workspace *ws, const char *name, struct err *e)
{
	auto_txn struct txn txn = {0};

	return txn_begin(ws, &txn, e) && named_remove(&txn, &EXECUTORS, name, e) &&
	       check_unused(ws, name, e) && txn_commit(&txn, e);
}
