#include "team/named.h"

#include "team/definition.h"

const char *named_path(struct arena *a, const struct named_kind *kind, const char *name)
{
	return str_format(a, "%s/%s.md", kind->folder, name);
}

static bool check_exists(const struct workspace *ws, const struct named_kind *kind,
			 const char *name, struct err *e)
{
	strv known;

	return workspace_names(ws, kind->folder, &known, e) &&
	       (strv_has(&known, name) ||
		err_unknown(e, kind->noun, name, &known, kind->how_to_list));
}

bool named_load(const struct workspace *ws, const struct named_kind *kind, const char *name,
		struct doc *d, struct err *e)
{
	return check_exists(ws, kind, name, e) &&
	       doc_load(ws->arena, workspace_path(ws, "%s", named_path(ws->arena, kind, name)), d,
			e);
}

bool named_create(struct workspace *ws, const struct named_kind *kind, const char *name,
		  struct str text, struct err *e)
{
	const char *path = named_path(ws->arena, kind, name);
	auto_txn struct txn txn = {0};

	if (!definition_check_name(kind->noun, name, e) || !txn_begin(ws, &txn, e))
		return false;
	if (txn_exists(&txn, path))
		return err_set(e, ERR_FAILED, "%s %s already exists; edit " WORKSPACE_DIR "/%s",
			       kind->noun, name, path);
	txn_put(&txn, path, text);
	return txn_commit(&txn, e);
}

bool named_remove(struct txn *txn, const struct named_kind *kind, const char *name, struct err *e)
{
	if (!check_exists(txn->ws, kind, name, e))
		return false;
	txn_remove(txn, named_path(txn->ws->arena, kind, name));
	return true;
}
