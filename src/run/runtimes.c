#include "run/runtimes.h"

#include "base/asset.h"
#include "base/fs.h"
#include "base/path.h"
#include "run/outward.h"
#include "store/config.h"
#include "store/value.h"
#include "team/role.h"

static const char *path_of(struct arena *a, const char *name)
{
	return str_format(a, "runtimes/%s.md", name);
}

/* A path is typed from wherever the user stands, and used later from anywhere. */
static const char *absolute_binary(struct arena *a, const char *binary)
{
	if (!binary || binary[0] == '/' || binary[0] == '~' || !strchr(binary, '/'))
		return binary;
	return path_clean(a, path_join(a, str_or(fs_realpath(a, "."), "/"), binary));
}

static const char *list_or_null(struct arena *a, const strv *items)
{
	return items->len ? value_of_list(a, items->items) : NULL;
}

static void apply_overrides(const struct runtime_draft *draft, struct doc *d)
{
	struct arena *a = d->arena;
	const struct {
		const char *key, *value;
	} overrides[] = {
		{"binary", absolute_binary(a, draft->binary)},
		{"harness", draft->harness},
		{"invoke_mode", draft->mode},
		{"invoke_flag", draft->flag},
		{"invoke_args", list_or_null(a, &draft->args)},
		{"sandbox_ro_args", list_or_null(a, &draft->sandbox_ro_args)},
		{"env_passthrough", list_or_null(a, &draft->env)},
		{"execution_capabilities", list_or_null(a, &draft->capabilities)},
		{"token_limit_flag", draft->token_limit_flag},
		{"model_flag", draft->model_flag},
		{"usage_format", draft->usage_format},
		{"skills_native_dir", draft->skills_native_dir},
		{"skills_context_file", draft->skills_context_file},
		{"behavioral_preflight", draft->behavioral_preflight},
	};

	for (size_t i = 0; i < COUNT_OF(overrides); i++)
		if (overrides[i].value)
			doc_set(d, overrides[i].key, overrides[i].value);
	/* They belong to the command line that was replaced. */
	for (const char *const *key = ARGV("mcp_args", "confined_args"); *key; key++)
		if (draft->args.len && doc_get(d, *key))
			doc_set(d, *key, "[]");
}

static bool compose(struct arena *a, const struct actor *actor, const struct runtime_draft *draft,
		    struct doc *d, struct err *e)
{
	const char *by_name = asset_get("presets", draft->name) ? draft->name : "generic-exec";
	const char *preset_name = str_or(draft->preset, by_name);
	const char *text = asset_get("presets", preset_name);
	struct doc preset;

	if (!text)
		return err_set(e, ERR_USAGE, "there is no preset '%s'; choose from %s", preset_name,
			       str_join(a, asset_names(a, "presets").items, ", "));
	if (!doc_parse(a, preset_name, str_of(text), &preset, e))
		return false;
	*d = doc_new_object(a, str_format(a, "rt-%s", draft->name), "runtime", actor->id);
	doc_set(d, "name", draft->name);
	doc_copy_fields(d, &preset);
	apply_overrides(draft, d);
	doc_append(d, str_format(a, "# %s\n%s", draft->name, doc_prose(&preset)));
	return true;
}

bool runtime_add(struct workspace *ws, const struct actor *actor, const struct runtime_draft *draft,
		 struct adapter *adapter, struct err *e)
{
	const char *path = path_of(ws->arena, draft->name);
	auto_txn struct txn txn = {0};
	struct doc d;

	if (!path_is_name(draft->name))
		return err_set(e, ERR_USAGE,
			       "'%s' cannot be a file name; use letters, digits and -",
			       draft->name);
	if (!compose(ws->arena, actor, draft, &d, e) ||
	    !adapter_parse(ws->arena, draft->name, &d, adapter, e) || !txn_begin(ws, &txn, e))
		return false;
	if (txn_exists(&txn, path))
		return err_set(e, ERR_FAILED,
			       "runtime %s already exists; `dacli runtime rm` it first",
			       draft->name);
	if (!adapter_program(ws, adapter))
		report_warning(ws->report, "%s is missing or not executable, so %s cannot run yet",
			       adapter->binary, draft->name);
	const char *outward =
		outward_warning(ws, adapter, adapter_can_write(adapter) ? GRANT_RW : GRANT_RO);
	if (outward)
		report_warning(ws->report, "runtime %s: %s", draft->name, outward);
	txn_put(&txn, path, d.text);
	return txn_commit(&txn, e);
}

bool runtime_remove(struct workspace *ws, const char *name, struct err *e)
{
	auto_txn struct txn txn = {0};
	strv known;

	if (!txn_begin(ws, &txn, e) || !workspace_names(ws, "runtimes", &known, e))
		return false;
	if (!strv_has(&known, name))
		return err_unknown(e, "runtime", name, &known, "see `dacli runtime list`");
	if (str_equal(config_text(ws, CONFIG_DEFAULT_RUNTIME), name))
		return err_set(e, ERR_REFUSED,
			       "%s is the default runtime; run `dacli config default_runtime "
			       "--unset` first",
			       name);
	if (!roles_avoid_runtime(ws, name, e))
		return false;
	txn_remove(&txn, path_of(ws->arena, name));
	return txn_commit(&txn, e);
}
