#include "run/harness.h"

#include "base/asset.h"

bool harness_permits(const strv *families, const struct adapter *adapter, struct err *e)
{
	return !families->len || strv_has(families, adapter_family(adapter)) ||
	       err_set(e, ERR_REFUSED,
		       "runtime %s is of the harness %s, and --harness allows only %s; choose "
		       "another, or add that one with --hybrid",
		       adapter->name, adapter_family(adapter),
		       strv_summary(adapter->doc.arena, families));
}

bool harness_choose(const struct workspace *ws, const strv *families, enum grant grant,
		    struct adapter *adapter, struct err *e)
{
	bool chosen = adapter_choose(ws, grant, adapter, e);
	strv names;

	if (!families->len || (chosen && harness_permits(families, adapter, e)))
		return chosen;
	if (!workspace_names(ws, "runtimes", &names, e))
		return false;
	strv_extend(ws->arena, &names, asset_names(ws->arena, "harnesses").items);
	vec_each (name, &names)
		if (adapter_load(ws, *name, grant, adapter, e) &&
		    harness_permits(families, adapter, e) && adapter_program(ws, adapter) &&
		    (grant == GRANT_RO || adapter_can_write(adapter)))
			return true;
	return err_set(e, ERR_NOT_FOUND,
		       "no runtime of the harness %s is installed; see `dacli runtime list`",
		       strv_summary(ws->arena, families));
}

bool harness_vet(const struct workspace *ws, const strv *families, bool hybrid, struct err *e)
{
	struct adapter adapter;
	strv distinct = {0};

	vec_each (family, families)
		strv_push_unique(ws->arena, &distinct, *family);
	if (hybrid != (distinct.len > 1))
		return err_set(e, ERR_USAGE, "%s",
			       hybrid ? "--hybrid needs two families; give each with --harness"
				      : "several harness families need --hybrid; add it");
	vec_each (family, &distinct)
		if (!harness_choose(ws, &(strv){(const char *[]){*family, NULL}, 1}, GRANT_RO,
				    &adapter, e))
			return false;
	return true;
}
