#include "land/discard.h"

#include "base/id.h"
#include "base/path.h"
#include "git/files.h"
#include "git/history.h"
#include "run/attribution.h"
#include "store/txn.h"

static bool keep(const struct workspace *ws, const struct repo *repo, const char *what,
		 const char *commit, strv *saved, struct err *e)
{
	const char *ref = str_format(ws->arena, SAVED_REFS "/%s", id_ulid(ws->arena));

	if (!ref_set(repo, ref, commit, e))
		return false;
	report_step(ws->report, "saved the work of %s as %s", what, ref);
	strv_push(ws->arena, saved, ref);
	return true;
}

/* A worktree whose branch was deleted under it has no HEAD; its files still count. */
static bool give_head(const struct repo *repo, struct person author, struct worktree *w,
		      struct err *e)
{
	struct commit_draft empty = {.message = "No history\n", .author = author};

	if (w->head && w->head[strspn(w->head, "0")])
		return true;
	w->branch = NULL;
	return git_empty_tree(repo, &empty.tree, e) && git_commit(repo, &empty, &w->head, e);
}

bool worktree_save_work(const struct workspace *ws, const struct repo *repo,
			const struct worktree *w, const char **state, strv *saved, struct err *e)
{
	struct person author = agent_as_person(ws, ws->operation->actor, NULL);
	struct worktree headed = *w;
	struct worktree_copy copy;

	if (!give_head(repo, author, &headed, e) || !worktree_save(repo, &headed, author, &copy, e))
		return false;
	*state = copy.state;
	if (copy.ignored_folder)
		report_step(ws->report, "saved the ignored files of %s in %s", path_base(w->path),
			    copy.ignored_folder);
	return !copy.commit || keep(ws, repo, path_base(w->path), copy.commit, saved, e);
}

static bool discard_worktree(struct workspace *ws, const struct repo *repo,
			     const struct worktree *w, strv *saved, struct err *e)
{
	struct git_change change = {GIT_WORKTREE, path_base(w->path), .branch = w->branch};

	if (ws->dry_run) {
		report_step(ws->report, "would remove %s", w->path);
		return true;
	}
	return worktree_save_work(ws, repo, w, &change.before, saved, e) &&
	       txn_note_git(ws, &change, e) && worktree_delete(repo, w, e);
}

static bool discard_branch(struct workspace *ws, const struct repo *repo,
			   const struct leftovers *leftovers, strv *saved, struct err *e)
{
	const struct branch *branch = leftovers->branch;
	bool is_on_trunk = false;

	if (ws->dry_run) {
		report_step(ws->report, "would delete the branch %s", branch->name);
		return true;
	}
	if (leftovers->trunk &&
	    !git_is_ancestor(repo, branch->commit, leftovers->trunk->commit, &is_on_trunk, e))
		return false;
	return (is_on_trunk || keep(ws, repo, branch->name, branch->commit, saved, e)) &&
	       txn_note_git(ws, &(struct git_change){GIT_BRANCH, branch->name, branch->commit},
			    e) &&
	       branch_delete(repo, branch, e);
}

bool discard(struct workspace *ws, const struct repo *repo, const struct leftovers *leftovers,
	     strv *saved, struct err *e)
{
	const struct worktree *w = leftovers->worktree;
	const struct branch *branch = leftovers->branch;

	if (branch && branch->worktree && !(w && str_equal(w->path, branch->worktree)))
		return err_set(e, ERR_REFUSED, "%s is checked out in %s; switch away from it first",
			       branch->name, branch->worktree);
	return (!w || (worktree_require_removable(repo, w, e) &&
		       discard_worktree(ws, repo, w, saved, e))) &&
	       (!branch || !branch->commit || discard_branch(ws, repo, leftovers, saved, e));
}

bool discard_landed(struct workspace *ws, const struct repo *repo, const ref_list *refs,
		    struct err *e)
{
	auto_txn struct txn txn = {0};

	if (!refs->len || ws->dry_run)
		return true;
	if (!txn_begin(ws, &txn, e))
		return false;
	vec_each (ref, refs) {
		const char *branch = ref_branch_name(ref);

		vec_push(ws->arena, &txn.entry.git,
			 {branch ? GIT_BRANCH : GIT_REF, str_or(branch, ref->name), ref->commit});
	}
	return txn_commit(&txn, e) && refs_delete(repo, refs->items, refs->len, e);
}
