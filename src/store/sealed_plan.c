#include "store/sealed_plan.h"

#include "base/digest.h"
#include "base/fs.h"
#include "base/path.h"

#define PLAN_FILE "plans/%s/%s.json"
#define AUDIT_FILE "plans/%s/%s.audit.json"

enum {
	MIN_ID_DIGITS = 8
};

static bool names(const char *typed, const char *id)
{
	return strlen(typed) >= MIN_ID_DIGITS && str_after(id, typed);
}

static const char *id_of(struct arena *a, struct str text)
{
	return str_after(digest_of(a, text), "sha256:");
}

const char *plan_id(struct arena *a, const struct datum *plan)
{
	return id_of(a, str_of(datum_json_indented(a, plan)));
}

bool plan_require_review(const struct workspace *ws, const char *approved, const char *flag,
			 struct err *e)
{
	return approved || ws->dry_run ||
	       err_set(e, ERR_USAGE, "review the plan with --dry-run, then give %s <id>", flag);
}

bool plan_seal(struct txn *txn, const char *kind, const struct datum *plan, const char *approved,
	       const char **id, struct err *e)
{
	struct arena *a = txn->ws->arena;
	struct str text = str_of(datum_json_indented(a, plan));

	*id = id_of(a, text);
	if (approved && !names(approved, *id))
		return err_set(
			e, ERR_REFUSED,
			"%s is not the current plan; review that with --dry-run, and apply its id",
			approved);
	txn_put(txn, str_format(a, PLAN_FILE, kind, *id), text);
	return true;
}

static bool is_sealed(const struct workspace *ws, const char *kind, const char *id)
{
	return path_is_name(id) && fs_exists(workspace_path(ws, PLAN_FILE, kind, id));
}

const char *plan_whole_id(const struct workspace *ws, const char *kind, const char *typed,
			  const char *current)
{
	const char *found = NULL;
	struct err none;
	strv files = {0};

	if (current && names(typed, current))
		return current;
	fs_list(ws->arena, workspace_path(ws, "plans/%s", kind), ".json", &files, &none);
	vec_each (file, &files) {
		const char *id = str_dup(ws->arena, (struct str){*file, strcspn(*file, ".")});

		if (!names(typed, id))
			continue;
		if (found && !str_equal(found, id))
			return typed;
		found = id;
	}
	return str_or(found, typed);
}

bool plan_load(const struct workspace *ws, const char *kind, const char *id, json_t **plan,
	       struct err *e)
{
	const char *path = workspace_path(ws, PLAN_FILE, kind, id);
	struct str text;

	if (!is_sealed(ws, kind, id))
		return err_set(e, ERR_NOT_FOUND,
			       "no plan %s was applied; see " WORKSPACE_DIR "/plans/%s/", id, kind);
	if (!fs_read(ws->arena, path, DOC_MAX_BYTES, &text, e))
		return false;
	*plan = str_equal(id_of(ws->arena, text), id) ? js_parse_object(text) : NULL;
	return *plan || err_set(e, ERR_REFUSED, "%s was edited; restore it, or delete it", path);
}

bool plan_is_unfinished(const struct workspace *ws, const char *kind, const char *id)
{
	return is_sealed(ws, kind, id) && !fs_exists(workspace_path(ws, AUDIT_FILE, kind, id));
}

bool plan_begin(struct workspace *ws, const char *kind, const struct datum *plan,
		const char *approved, json_t **sealed, struct err *e)
{
	auto_txn struct txn txn = {0};
	const char *id;

	if (plan_is_unfinished(ws, kind, approved))
		return plan_load(ws, kind, approved, sealed, e);
	if (!txn_begin(ws, &txn, e) || !plan_seal(&txn, kind, plan, approved, &id, e))
		return false;
	txn_remove(&txn, str_format(ws->arena, AUDIT_FILE, kind,
				    id)); /* of the same plan, applied before */
	*sealed = js_parse_object(str_of(datum_json(ws->arena, plan)));
	return txn_commit(&txn, e);
}

bool plan_finish(struct workspace *ws, const char *kind, const char *id, const struct datum *audit,
		 struct err *e)
{
	auto_txn struct txn txn = {0};

	if (!txn_begin(ws, &txn, e))
		return false;
	txn_put(&txn, str_format(ws->arena, AUDIT_FILE, kind, id),
		str_of(datum_json_indented(ws->arena, audit)));
	return txn_commit(&txn, e);
}
