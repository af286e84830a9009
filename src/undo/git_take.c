#include "git/advance.h"
#include "git/message.h"
#include "git/objects.h"
#include "git/refs.h"
#include "land/discard.h"
#include "land/worktrees.h"
#include "run/attribution.h"
#include "undo/git_steps.h"

static bool commit_revert(const struct reversal *r, const struct repo *repo, struct git_step *step,
			  struct err *e)
{
	struct commit_draft draft = {step->revert_tree,
				     {step->branch.commit},
				     .author = agent_as_person(r->ws, r->actor->id, NULL),
				     .by_operator = true};
	const char *subject;

	step->change.before = step->change.after = step->branch.commit;
	if (str_equal(step->revert_tree, step->branch.tree))
		return true; /* someone has reverted it already */
	if (!git_message_of(repo, step->reverted, MESSAGE_SUBJECT, &subject, e))
		return false;
	draft.message = str_format(repo->arena, "Revert \"%s\"\n\nThis reverts commit %s.\n",
				   subject, step->reverted);
	return git_commit(repo, &draft, &step->change.after, e);
}

static bool move_branch(const struct reversal *r, const struct repo *repo,
			const struct git_step *step, struct err *e)
{
	const char *reason = str_format(repo->arena, "dacli: undo %d", r->target->op.number);
	struct advance outcome;

	if (str_equal(step->branch.commit, step->change.after))
		return true;
	if (step->change.kind == GIT_REF)
		return step->change.after
			       ? ref_set(repo, step->change.name, step->change.after, e)
			       : refs_delete(repo,
					     &(struct ref){step->change.name, step->branch.commit},
					     1, e);
	if (!step->change.after)
		return branch_delete(repo, &step->branch, e);
	if (!branch_advance(repo, &step->branch, step->change.after, reason, &outcome, e))
		return false;
	if (outcome.result == ADVANCE_STALE)
		return err_set(e, ERR_REFUSED, "%s has just moved; run this again",
			       step->branch.name);
	return outcome.result == ADVANCE_DONE || err_set(e, ERR_REFUSED, "%s", outcome.obstacle);
}

static bool take(const struct reversal *r, const struct repo *repo, struct git_step *step,
		 struct err *e)
{
	struct git_change *change = &step->change;

	if (change->kind != GIT_WORKTREE)
		return (!step->revert_tree || commit_revert(r, repo, step, e)) &&
		       move_branch(r, repo, step, e);

	/* Where one is to come back, it is what an undo that was cut short left. */
	const char *state = NULL;
	if (step->worktree &&
	    !(worktree_save_work(r->ws, repo, step->worktree, &state, &(strv){0}, e) &&
	      worktree_delete(repo, step->worktree, e)))
		return false;
	if (change->after)
		return worktree_restore(repo, worktree_path(r->ws, change->name), change->branch,
					change->after, e);
	change->before = str_or(state, change->before);
	return true;
}

static const char *describe(struct arena *a, const struct git_step *step)
{
	const struct git_change *change = &step->change;

	if (change->kind == GIT_WORKTREE)
		return str_format(a, "%s the worktree %s", change->after ? "restore" : "remove",
				  change->name);
	if (step->revert_tree)
		return str_format(a, "revert %s on %s", git_short(a, step->reverted), change->name);
	if (!change->after)
		return str_format(a, "delete %s%s", change->kind == GIT_REF ? "" : "the branch ",
				  change->name);
	return str_format(a, "put %s at %s", change->name, git_short(a, change->after));
}

bool git_steps_take(const struct reversal *r, struct git_steps *steps, struct err *e)
{
	struct workspace *ws = r->ws;

	vec_each (step, &steps->list) {
		const char *what = describe(ws->arena, step);

		if (!ws->dry_run && !take(r, &steps->repo, step, e))
			return false;
		report_step(ws->report, "%s%s", ws->dry_run ? "would " : "git: ", what);
		vec_push(ws->arena, &r->txn->entry.git, step->change);
	}
	return true;
}
