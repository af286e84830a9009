#include "store/txn.h"

#include "base/fs.h"
#include "store/lock.h"

bool txn_begin(struct workspace *ws, struct txn *txn, struct err *e)
{
	*txn = (struct txn){.ws = ws, .lock = -1, .staged = {ws->arena}};
	return ws->dry_run ||
	       (lock_wait(ws, "workspace", &txn->lock, e) && journal_roll_back(ws, e));
}

void txn_put(struct txn *txn, const char *path, struct str content)
{
	struct change *change = map_get(&txn->staged, path);

	if (!change) {
		change = arena_new(txn->ws->arena, struct change);
		map_put(&txn->staged, path, change);
		strv_push(txn->ws->arena, &txn->paths, path);
	}
	*change = (struct change){.path = path, .after = content};
}

void txn_put_executable(struct txn *txn, const char *path, struct str content)
{
	txn_put(txn, path, content);
	((struct change *)map_get(&txn->staged, path))->executable = true;
}

void txn_remove(struct txn *txn, const char *path)
{
	txn_put(txn, path, (struct str){0});
}

bool txn_exists(const struct txn *txn, const char *path)
{
	const struct change *change = map_get(&txn->staged, path);

	return change ? change->after.ptr != NULL : fs_exists(workspace_path(txn->ws, "%s", path));
}

/* Each change with its before-image, unless it changes nothing. */
static bool net_changes(const struct txn *txn, change_list *net, struct err *e)
{
	struct arena *a = txn->ws->arena;

	if (txn->conflict)
		return err_set(e, ERR_FAILED, "%s", txn->conflict);
	vec_each (path, &txn->paths) {
		struct change change = *(const struct change *)map_get(&txn->staged, *path);

		if (change.after.len > DOC_MAX_BYTES)
			return err_set(e, ERR_FAILED, "%s would be over the limit of %d MiB",
				       change.path, DOC_MAX_BYTES >> 20);
		if (!fs_read_optional(a, workspace_path(txn->ws, "%s", change.path), DOC_MAX_BYTES,
				      &change.before, e))
			return false;
		if (!same_content(change.before, change.after))
			vec_push(a, net, change);
	}
	return true;
}

bool txn_commit(struct txn *txn, struct err *e)
{
	struct workspace *ws = txn->ws;
	change_list net = {0};
	bool ok = net_changes(txn, &net, e) && (ws->dry_run || journal_apply(ws, &net, e));

	if (ok && ws->dry_run)
		vec_each (change, &net)
			report_step(ws->report, "would %s " WORKSPACE_DIR "/%s",
				    change->after.ptr ? "write" : "remove", change->path);
	txn_abort(txn);
	return ok;
}

void txn_abort(struct txn *txn)
{
	if (txn->ws)
		fd_close(&txn->lock);
	*txn = (struct txn){0};
}

bool txn_recover(struct workspace *ws, struct err *e)
{
	auto_txn struct txn txn = {0};

	return !journal_is_pending(ws) || txn_begin(ws, &txn, e);
}
