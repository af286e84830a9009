#include "flow/reclaim.h"

#include "base/clock.h"
#include "base/id.h"
#include "land/scope.h"
#include "plan/claims.h"
#include "plan/task_work.h"
#include "run/record.h"

static bool find_last_run(const struct workspace *ws, const struct task *t, const char **last,
			  struct err *e)
{
	strv runs;

	*last = NULL;
	if (!record_ids(ws, &runs, e))
		return false;
	vec_each (run, &runs) {
		if (!str_equal(record_value(ws, *run, "task"), t->id) ||
		    !record_value(ws, *run, "child"))
			continue;
		if (!record_has_ended(ws, *run))
			return err_set(e, ERR_REFUSED,
				       "run %s has no outcome yet; run `dacli wait %s` first", *run,
				       *run);
		*last = str_or(*last, *run);
	}
	return *last || err_set(e, ERR_REFUSED,
				"no run of %s is on record, so its worktree is already yours; "
				"`dacli worktree list` says where it is",
				t->file.name);
}

/* An earlier transfer is history, so it moves aside. */
static void stage_transfer(struct txn *txn, const char *run, const struct doc *transfer)
{
	struct arena *a = txn->ws->arena;
	struct doc earlier = record_read(txn->ws, run, TRANSFER_RECORD ".txt");

	if (earlier.text.len)
		txn_put(txn, str_format(a, "runs/%s/" TRANSFER_RECORD "-%s.txt", run, id_ulid(a)),
			earlier.text);
	txn_put(txn, str_format(a, "runs/%s/" TRANSFER_RECORD ".txt", run), transfer->text);
}

bool worktree_reclaim(struct workspace *ws, const struct actor *actor, const struct repo *repo,
		      const struct task_worktree *w, const strv *given, bool apply,
		      struct datum *described, struct err *e)
{
	struct doc transfer = doc_new_bare(ws->arena);
	auto_txn struct txn txn = {0};
	const char *run;
	strv claims;
	strv dirty;

	if (!actor_is_root(actor))
		return err_set(e, ERR_REFUSED,
			       "only root can reclaim a worktree; ask the operator");
	if (!w->task)
		return err_set(e, ERR_NOT_FOUND,
			       "the task of %s is gone; see `dacli worktree prune`", w->name);
	if (!claims_normalize(ws->arena, given, &claims, e) ||
	    !worktree_dirty_paths(repo, w->git, &dirty, e) || !task_begin(ws, &txn, w->task, e) ||
	    !task_require_idle(ws, w->task, e) || !find_last_run(ws, w->task, &run, e))
		return false;

	const char *prior = record_value(ws, run, "child");
	doc_set(&transfer, "new_owner", actor->id);
	doc_set(&transfer, "claims", str_join(ws->arena, claims.items, ","));
	doc_set(&transfer, "prior_owner", prior);
	doc_set(&transfer, "worktree", w->git->path);
	doc_set(&transfer, "branch", w->git->branch);
	doc_set(&transfer, "transferred", clock_stamp(ws->arena));
	if (apply) {
		stage_transfer(&txn, run, &transfer);
		/* The branch need not name that run, and its record can be pruned. */
		doc_set_list(&w->task->doc, RECLAIMED_KEY, claims.items);
		task_log(w->task, "worktree reclaimed from %s by %s, for %s", prior, actor->id,
			 str_join(ws->arena, claims.items, ", "));
		task_save(&txn, w->task);
	}
	if (!txn_commit(&txn, e))
		return false;
	put_text(described, "path", w->git->path);
	put_text(described, "branch", w->git->branch);
	put_list(described, "dirty", dirty.items);
	put_text(described, "prior_owner", prior);
	put_text(described, "prior_run", run);
	put_text(described, "new_owner", actor->id);
	put_list(described, "claims", claims.items);
	put_bool(described, "applied", apply && !ws->dry_run);
	return true;
}
