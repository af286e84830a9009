#include "base/fs.h"
#include "base/path.h"
#include "git/history.h"
#include "git/objects.h"
#include "git/refs.h"
#include "land/worktrees.h"
#include "run/attribution.h"
#include "undo/git_steps.h"

#define HEX "0123456789abcdef"

/* The journal may have come with a clone, and these words go to git. */
static bool is_well_formed(const struct git_change *change)
{
	const char *const states[] = {change->before, change->after};
	bool is_worktree = change->kind == GIT_WORKTREE;

	for (size_t i = 0; i < COUNT_OF(states); i++)
		if (states[i] &&
		    (!*states[i] || states[i][strspn(states[i], is_worktree ? HEX "+" : HEX)]))
			return false;
	if ((change->kind == GIT_LANDING && !change->after) ||
	    (change->kind == GIT_REF && !str_after(change->name, OWN_REFS "/")))
		return false;
	return (is_worktree ? path_is_name(change->name) && !change->before != !change->after
			    : branch_name_is_valid(change->name)) &&
	       (!change->branch || branch_name_is_valid(change->branch));
}

/* Before git 2.40, a merge can be told its base only through history. */
static bool plan_revert(const struct reversal *r, const struct repo *repo, struct git_step *step,
			struct err *e)
{
	struct commit_draft inverse = {.parents = {step->reverted},
				       .message = "Revert\n",
				       .author = agent_as_person(r->ws, r->actor->id, NULL)};
	const char *commit;
	strv conflicts;

	if (!git_tree_of(repo, step->change.after, &inverse.tree, e) ||
	    !git_commit(repo, &inverse, &commit, e) ||
	    !git_merge_from(repo, step->reverted, step->branch.commit, commit, &step->revert_tree,
			    &conflicts, e))
		return false;
	return !conflicts.len || err_set(e, ERR_REFUSED,
					 "later commits on %s changed the same lines of %s; undo "
					 "those first, or use `git revert %s`",
					 step->branch.name, strv_summary(repo->arena, &conflicts),
					 git_short(repo->arena, step->reverted));
}

/* A merge adds objects, which a dry run puts in a folder of its own. */
static bool rehearse_revert(const struct reversal *r, const struct repo *repo,
			    struct git_step *step, struct err *e)
{
	struct arena *a = repo->arena;
	struct repo aside;
	struct err left_behind;
	const char *objects;

	if (!fs_make_temporary_dir(a, "dacli-undo", &objects, e))
		return false;

	bool ok = repo_divert(repo, objects, &aside, e) && plan_revert(r, &aside, step, e);
	if (!fs_remove_tree(objects, &left_behind))
		report_warning(r->ws->report, "%s", left_behind.text);
	return ok;
}

static bool plan_trunk(const struct reversal *r, const struct repo *repo, struct git_step *step,
		       struct err *e)
{
	const char *from = step->change.before;
	const struct branch *trunk = &step->branch;
	const char *parent = str_format(repo->arena, "%s^", from);
	bool is_tip = str_equal(trunk->commit, from);
	bool is_forward = false;
	bool has_it = false;
	bool is_pushed;

	if (!step->change.after && !git_commit_of(repo, parent, &step->change.after, e))
		return false;
	if (str_equal(trunk->commit, step->change.after) && !str_equal(from, step->change.after))
		return true;
	if (trunk->commit && !git_is_ancestor(repo, from, trunk->commit, &has_it, e))
		return false;
	if (!has_it)
		return err_set(e, ERR_REFUSED,
			       "%s no longer has %s; reopen the task with `dacli task reopen`",
			       trunk->name, git_short(repo->arena, from));
	if (r->target->op.takes_back && (!is_tip || str_equal(from, step->change.after)))
		return err_set(e, ERR_REFUSED,
			       "%s has moved since, so the work must be checked again; land it "
			       "with `dacli work`",
			       trunk->name);
	if (!git_is_pushed(repo, from, &is_pushed, e) ||
	    !git_is_ancestor(repo, from, step->change.after, &is_forward, e))
		return false;
	step->reverted = from;
	if (is_tip && (is_forward || !is_pushed))
		return true;
	return r->ws->dry_run ? rehearse_revert(r, repo, step, e) : plan_revert(r, repo, step, e);
}

static bool frees_branch(const struct git_steps *steps, const char *name)
{
	vec_each (step, &steps->list)
		if (step->worktree && str_equal(step->worktree->branch, name))
			return true;
	return false;
}

static bool plan_branch(const struct git_steps *steps, const struct git_step *step, struct err *e)
{
	const struct branch *branch = &step->branch;
	const char *tree;

	if (str_equal(branch->commit, step->change.after))
		return true;
	if (!str_equal(branch->commit, step->change.before))
		return err_set(e, ERR_REFUSED,
			       "the branch %s has changed since; put it back first, or rename it",
			       branch->name);
	if (step->change.after)
		return git_tree_of(&steps->repo, step->change.after, &tree, e) ||
		       err_wrap(e, "git has cleaned away the last commit of %s", branch->name);
	return !branch->worktree || frees_branch(steps, branch->name) ||
	       err_set(e, ERR_REFUSED, "%s is checked out in %s; switch away from it first",
		       branch->name, branch->worktree);
}

static bool plan_worktree(const struct reversal *r, const struct repo *repo, struct git_step *step,
			  struct err *e)
{
	const char *name = step->change.name;
	const char *path = worktree_path(r->ws, name);
	strv unsaved = {0};

	if (!worktrees_require_inside(r->ws, e) || !worktree_find(repo, path, &step->worktree, e))
		return false;
	if (step->change.after && step->worktree && step->worktree->is_unfinished)
		return worktree_require_removable(repo, step->worktree, e);
	if (step->change.after)
		return !(step->worktree || fs_exists(path)) ||
		       err_set(e, ERR_REFUSED, "%s is there again; remove it first", path);
	if (!step->worktree)
		return true;
	if (!worktree_require_removable(repo, step->worktree, e) ||
	    (!worktree_state_has_files(step->change.before) &&
	     !worktree_dirty_paths(repo, step->worktree, &unsaved, e)))
		return false;
	return !unsaved.len ||
	       err_set(e, ERR_REFUSED,
		       "%s was edited since (%s); use `dacli worktree remove`, which saves that",
		       path, strv_summary(repo->arena, &unsaved));
}

static bool plan(const struct reversal *r, struct git_steps *steps, const struct git_change *done,
		 struct err *e)
{
	struct git_step step = {{done->kind, done->name, done->after, done->before, done->branch},
				{done->name}};
	struct repo *repo = &steps->repo;
	bool ok;

	if (!is_well_formed(done))
		return err_set(e, ERR_REFUSED, "its entry in the journal is damaged; use git");
	if (!repo->root && !repo_open(r->ws->arena, r->ws->root, repo, e))
		return false;
	if (done->kind == GIT_WORKTREE)
		ok = plan_worktree(r, repo, &step, e);
	else if (done->kind == GIT_REF)
		ok = ref_read(repo, done->name, &step.branch.commit, e) &&
		     plan_branch(steps, &step, e);
	else
		ok = branches_read(repo, BRANCHES(&step.branch), e) &&
		     (done->kind == GIT_LANDING ? plan_trunk(r, repo, &step, e)
						: plan_branch(steps, &step, e));
	vec_push(r->ws->arena, &steps->list, step);
	return ok;
}

/* Backwards; but trunk first, since the operator's work can still stop that step. */
bool git_steps_plan(const struct reversal *r, struct git_steps *steps, struct err *e)
{
	*steps = (struct git_steps){0};
	for (int trunk = 1; trunk >= 0; trunk--)
		for (size_t i = r->target->entries.len; i-- > 0;) {
			const git_change_list *done = &r->target->entries.items[i]->git;

			for (size_t k = done->len; k-- > 0;)
				if ((done->items[k].kind == GIT_LANDING) == trunk &&
				    !plan(r, steps, &done->items[k], e))
					return false;
		}
	return true;
}
