#include "store/txn.h"

#include "base/fs.h"
#include "store/lock.h"

bool txn_begin(struct workspace *ws, struct txn *txn, struct err *e)
{
	*txn = (struct txn){.ws = ws, .lock = -1};
	return ws->dry_run ||
	       (lock_wait(ws, "workspace", &txn->lock, e) && journal_roll_back(ws, e));
}

void txn_put(struct txn *txn, const char *path, struct str content)
{
	vec_push(txn->ws->arena, &txn->changes, {.path = path, .after = content});
}

void txn_remove(struct txn *txn, const char *path)
{
	txn_put(txn, path, (struct str){0});
}

bool txn_exists(const struct txn *txn, const char *path)
{
	for (size_t i = txn->changes.len; i-- > 0;)
		if (str_equal(txn->changes.items[i].path, path))
			return txn->changes.items[i].after.ptr != NULL;
	return fs_exists(workspace_path(txn->ws, "%s", path));
}

static int compare_by_path_then_age(const void *x, const void *y)
{
	const struct change *first = *(const struct change *const *)x;
	const struct change *second = *(const struct change *const *)y;
	int order = strcmp(first->path, second->path);

	return order ? order : (first > second) - (first < second);
}

/* The last change to each path, with its before-image, unless it changes nothing. */
static bool net_changes(const struct txn *txn, change_list *net, struct err *e)
{
	struct arena *a = txn->ws->arena;
	VEC(const struct change *) sorted = {0};

	vec_each (change, &txn->changes)
		vec_push(a, &sorted, change);
	vec_sort(&sorted, compare_by_path_then_age);
	for (size_t i = 0; i < sorted.len; i++) {
		struct change change = *sorted.items[i];

		if (i + 1 < sorted.len && str_equal(sorted.items[i + 1]->path, change.path))
			continue;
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
