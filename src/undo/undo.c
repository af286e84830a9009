#include "undo/undo.h"

#include <unistd.h>

#include "base/fs.h"
#include "base/path.h"
#include "store/lock.h"
#include "undo/git_steps.h"

/* An empty folder would keep a skill's name taken. */
static void remove_emptied_folders(const struct reversal *r)
{
	struct arena *a = r->ws->arena;

	vec_each (change, &r->files) {
		const char *dir = change->before.content.ptr ? "." : path_dir(a, change->path);

		while (strlen(dir) > 1 && rmdir(change_file(r->ws, dir)) == 0)
			dir = path_dir(a, dir);
	}
}

bool undo(struct workspace *ws, const struct actor *actor, int number,
	  const struct past_op **undone, struct err *e)
{
	auto_close int turn = -1;
	auto_txn struct txn txn = {0};
	struct history history;
	struct reversal r = {ws, &txn, actor, &history};
	struct git_steps steps;

	if (!ws->exists && !fs_is_dir(workspace_path(ws, JOURNAL_DIR)))
		return err_set(e, ERR_NOT_FOUND,
			       "there is no workspace here, so nothing to undo; change to the "
			       "folder that has one");
	if ((!ws->dry_run && !lock_wait(ws, "trunk", &turn, e)) || !txn_begin(ws, &txn, e) ||
	    !history_load(ws, &history, e) ||
	    !history_choose(&history, actor, number, &r.target, e))
		return false;
	*undone = r.target;
	ws->operation->command = str_format(ws->arena, "undo %d", r.target->op.number);
	ws->operation->undoes = r.target->op.number;
	ws->operation->takes_back = !r.target->op.takes_back;
	txn.entry.is_kept_empty = true;

	/* Git goes first: should the commit not follow, the same undo can be run again. */
	if (!reversal_gather(&r, e) || !reversal_stage(&r, e) || !reversal_guard(&r, e) ||
	    !git_steps_plan(&r, &steps, e) || !git_steps_take(&r, &steps, e))
		return err_wrap(e, "cannot undo %s", past_op_label(ws->arena, r.target));
	if (!txn_commit(&txn, e))
		return false;
	if (ws->dry_run)
		return true;
	/* Under the lock again, or a folder could go just as another command writes in it. */
	if (txn_begin(ws, &txn, e))
		remove_emptied_folders(&r);
	return true;
}
