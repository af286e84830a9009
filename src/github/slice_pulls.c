#include "github/slice_pulls.h"

#include "github/pulls.h"
#include "plan/task_work.h"

/* A branch that has moved on since a merge holds new work, which that merge did not deliver. */
static const struct pull *that_counts(const struct pull *pull, const struct branch *branch,
				      bool unlanded)
{
	if (!pull || pull->state == PULL_CLOSED)
		return NULL;
	return pull->state == PULL_MERGED && unlanded &&
			       !str_equal(pull->head_commit, branch->commit)
		       ? NULL
		       : pull;
}

static bool record(struct txn *txn, const struct pull *seen, struct task *slice, struct err *e)
{
	struct arena *a = txn->ws->arena;
	struct branch branch;
	bool unlanded;

	if (!task_load(txn->ws, &slice->file, slice, e) ||
	    !task_branch_read(txn->ws, slice, &branch, &unlanded, e))
		return false;

	const struct pull *pull = that_counts(seen, &branch, unlanded);
	const struct str before = slice->doc.text;
	doc_set(&slice->doc, SLICE_PR_KEY, pull ? str_format(a, "%d", pull->number) : NULL);
	doc_set(&slice->doc, SLICE_HEAD_KEY, pull ? pull->head_commit : NULL);
	doc_set(&slice->doc, SLICE_MERGE_KEY,
		pull && pull->state == PULL_MERGED ? pull->merge_commit : NULL);
	if (!same_content(before, slice->doc.text))
		task_save(txn, slice);
	return true;
}

bool slices_reconcile(struct gh *gh, const struct actor *actor, const struct task *parent,
		      task_list *slices, struct err *e)
{
	struct workspace *ws = gh->ws;
	auto_txn struct txn txn = {0};
	strv branches = {0};
	struct link link;
	struct map pulls;

	if (!actor_require_root(actor, "reconcile slices", e) ||
	    !link_load(ws, parent->file.project, &link, e) ||
	    !slices_current(ws, parent, slices, e))
		return false;
	if (!slices->len)
		return err_set(e, ERR_REFUSED, "%s has no slices; see `dacli slice add`",
			       parent->file.name);
	vec_each (slice, slices) {
		const char *name;

		if (!task_branch_name(ws, slice, &name, e))
			return false;
		strv_push(ws->arena, &branches, name);
	}
	if (!pulls_find(gh, &link, &branches, &pulls, e) || !txn_begin(ws, &txn, e))
		return false;
	for (size_t i = 0; i < branches.len; i++)
		if (!record(&txn, map_get(&pulls, branches.items[i]), &slices->items[i], e))
			return false;
	return txn_commit(&txn, e);
}
