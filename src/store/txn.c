#include "store/txn.h"

#include "base/fs.h"
#include "store/consent.h"
#include "store/exposure.h"
#include "store/journal.h"
#include "store/lock.h"

bool txn_begin(struct workspace *ws, struct txn *txn, struct err *e)
{
	*txn = (struct txn){.ws = ws, .lock = -1, .staged = {ws->arena}};
	if (!ws->dry_run &&
	    (!lock_wait(ws, "workspace", &txn->lock, e) || !journal_roll_back(ws, e)))
		return false;
	ws->indexes->transactions++;
	ws->indexes->in_transaction = true;
	return true;
}

void txn_put_image(struct txn *txn, const char *path, struct image image)
{
	struct change *change = map_get(&txn->staged, path);

	if (!change) {
		change = arena_new(txn->ws->arena, struct change);
		map_put(&txn->staged, path, change);
		strv_push(txn->ws->arena, &txn->paths, path);
	}
	*change = (struct change){.path = path, .after = image};
}

void txn_put(struct txn *txn, const char *path, struct str content)
{
	txn_put_image(txn, path, (struct image){content});
}

void txn_put_executable(struct txn *txn, const char *path, struct str content)
{
	txn_put_image(txn, path, (struct image){content, 0777});
}

void txn_remove(struct txn *txn, const char *path)
{
	txn_put(txn, path, (struct str){0});
}

bool txn_exists(const struct txn *txn, const char *path)
{
	const struct change *change = map_get(&txn->staged, path);

	return change ? change->after.content.ptr != NULL : fs_exists(change_file(txn->ws, path));
}

static bool stage_rider(struct txn *txn, struct err *e)
{
	struct txn_rider *rider = txn->ws->rider;

	txn->ws->rider = NULL;
	return !rider || rider->stage(rider, txn, e);
}

/* A copy of a file, which has that file's mode, may be anything. */
static bool require_readable(const struct change *change, struct err *e)
{
	return S_ISREG(change->after.mode) || change->after.content.len <= DOC_MAX_BYTES ||
	       err_set(e, ERR_FAILED,
		       "%s would be over the limit of %d MiB; shorten it, or split it",
		       change->path, DOC_MAX_BYTES >> 20);
}

/* Each change with its before-image, unless it changes nothing. */
static bool net_changes(const struct txn *txn, change_list *net, struct err *e)
{
	struct arena *a = txn->ws->arena;

	if (txn->conflict)
		return err_set(e, ERR_FAILED, "%s", txn->conflict);
	vec_each (path, &txn->paths) {
		struct change change = *(const struct change *)map_get(&txn->staged, *path);

		if (!image_read(txn->ws, change.path, &change.before, e))
			return false;
		if (same_image(change.before, change.after))
			continue;
		if (!exposure_stamp(change.path, &change.after.content, e) ||
		    !require_readable(&change, e))
			return false;
		vec_push(a, net, change);
	}
	return true;
}

bool txn_commit(struct txn *txn, struct err *e)
{
	struct workspace *ws = txn->ws;
	change_list *net = &txn->entry.files;
	bool ok = stage_rider(txn, e) && net_changes(txn, net, e) &&
		  (ws->dry_run || oplog_apply(ws, &txn->entry, e));

	if (ok && ws->dry_run)
		vec_each (change, net)
			report_step(ws->report, "would %s %s",
				    change->after.content.ptr ? "write" : "remove",
				    change_label(ws->arena, change->path));
	txn_abort(txn);
	return ok;
}

void txn_abort(struct txn *txn)
{
	if (txn->ws) {
		txn->ws->indexes->in_transaction = false;
		fd_close(&txn->lock);
	}
	*txn = (struct txn){0};
}

bool txn_note_git(struct workspace *ws, const struct git_change *change, struct err *e)
{
	auto_txn struct txn txn = {0};

	if (!txn_begin(ws, &txn, e))
		return false;
	vec_push(ws->arena, &txn.entry.git, *change);
	return txn_commit(&txn, e);
}

bool txn_note_effect(struct workspace *ws, struct err *e)
{
	auto_txn struct txn txn = {0};

	if (!txn_begin(ws, &txn, e))
		return false;
	txn.entry.is_kept_empty = true;
	return txn_commit(&txn, e);
}

bool txn_recover(struct workspace *ws, struct err *e)
{
	auto_txn struct txn txn = {0};

	return !journal_is_pending(ws) ||
	       (consent_require_for_tracked(ws, e) && txn_begin(ws, &txn, e));
}
