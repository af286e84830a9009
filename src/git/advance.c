#include "git/advance.h"

#include "base/fs.h"
#include "base/path.h"
#include "git/follow.h"
#include "git/operation.h"
#include "git/refs_stamp.h"

/* Also finds the git directory of the branch's worktree. */
static bool find_operation(const struct repo *repo, const struct branch *branch,
			   const char **own_dir, const char **obstacle, struct err *e)
{
	const char *operation;

	*own_dir = NULL;
	if ((branch->worktree && !repo_own_dir(repo, branch->worktree, own_dir, e)) ||
	    !operation_rebasing(repo, branch_ref(repo->arena, branch->name), &operation, e) ||
	    (!operation && branch->worktree &&
	     !operation_in(repo, branch->worktree, *own_dir, &operation, e)))
		return false;
	if (operation)
		*obstacle = str_format(repo->arena, "a %s is in progress on %s; finish or abort it",
				       operation, branch->name);
	return true;
}

/* Tells a lost race, which is an answer, from a broken repository. `e` holds git's complaint. */
static bool explain_refusal(const struct repo *repo, const struct branch *branch,
			    struct advance *outcome)
{
	struct branch now = {branch->name};
	struct err unreadable;

	outcome->result = ADVANCE_STALE;
	return branches_read(repo, BRANCHES(&now), &unreadable) &&
	       !str_equal(now.commit, branch->commit);
}

static bool move(struct ref_turn *turn, const struct branch *branch, const char *reason,
		 struct advance *outcome, struct err *e)
{
	struct arena *a = turn->repo.arena;
	const struct intent *to = &turn->intent;
	const char *update = branch->commit ? str_format(a, "update %s %s %s", to->ref, to->commit,
							 branch->commit)
					    : str_format(a, "create %s %s", to->ref, to->commit);
	const struct git_call call = {
		ARGV("update-ref", "-m", reason, "--stdin"), .cwd = branch->worktree,
		.input = str_of(str_format(a, "start\n%s\nprepare\n", update))};
	struct follower checkout = {turn,	 branch->name,	 branch->worktree,
				    to->own_dir, branch->commit, to->commit};
	struct proc_spec spec = git_spec(&turn->repo, &call);
	auto_proc struct proc git = {0};
	struct proc_result r;

	/* Once prepared, git holds the ref's lock: nobody can commit while the files change. */
	spec.keep_stdin = true;
	if (!proc_start(&spec, &git, e) || !proc_collect(a, &git, &spec, "prepare: ok\n", &r, e))
		return false;
	if (!git_check(&call, &r, e)) {
		ref_turn_saw_exit(turn, &r);
		return explain_refusal(&turn->repo, branch, outcome);
	}

	bool ok = !branch->worktree || follow_begin(&checkout, &outcome->obstacle, e);
	bool proceed = ok && !outcome->obstacle;
	git.input = str_of(proceed ? "commit\n" : "abort\n");
	git.keep_stdin = false;
	if (!proc_collect(a, &git, &spec, NULL, &r, e))
		return false;
	ref_turn_saw_exit(turn, &r);
	if (!ok || !git_check(&call, &r, e))
		return false;
	outcome->result = proceed ? ADVANCE_DONE : ADVANCE_OBSTRUCTED;
	return !proceed || !branch->worktree || follow_finish(&checkout, e);
}

bool branch_advance(const struct repo *repo, const struct branch *branch, const char *commit,
		    const char *reason, struct advance *outcome, struct err *e)
{
	struct intent intent = {branch_ref(repo->arena, branch->name), commit};
	auto_ref_turn struct ref_turn turn = {0};
	struct err for_the_next;

	*outcome = (struct advance){ADVANCE_OBSTRUCTED};
	if (!find_operation(repo, branch, &intent.own_dir, &outcome->obstacle, e))
		return false;
	if (outcome->obstacle)
		return true;
	if (!ref_turn_take(repo, &turn, e) || (branch->worktree && !follow_recover(&turn, e)) ||
	    !ref_turn_declare(&turn, &intent, e))
		return false;
	if (move(&turn, branch, reason, outcome, e))
		return true;
	follow_recover(&turn, &for_the_next);
	return false;
}

bool branch_rename(const struct repo *repo, const char *from, const char *to, struct err *e)
{
	struct branch old = {from};
	struct branch new = {to};
	const char *obstacle = NULL;
	const char *own_dir;

	if (!branches_read(repo, BRANCHES(&old, &new), e) ||
	    !find_operation(repo, &old, &own_dir, &obstacle, e))
		return false;
	if (obstacle || !old.commit)
		return err_set(e, ERR_FAILED, "cannot rename %s: %s", from,
			       str_or(obstacle, "it is gone"));

	struct intent intent = {branch_ref(repo->arena, to), old.commit};
	const struct git_call create = {ARGV("update-ref", intent.ref, old.commit, "")};
	const struct git_call follow = {ARGV("symbolic-ref", "HEAD", intent.ref),
					.cwd = old.worktree};
	if (!str_equal(new.commit, old.commit) && !git_change_ref(repo, &intent, &create, e))
		return false;
	intent.own_dir = own_dir;
	return (!old.worktree || git_change_ref(repo, &intent, &follow, e)) &&
	       branch_delete(repo, &old, e);
}

static bool has_note(struct arena *a, const char *git_dir)
{
	return fs_exists(path_join(a, git_dir, REF_NOTE)) ||
	       fs_exists(path_join(a, git_dir, CHECKOUT_NOTE)) ||
	       fs_exists(path_join(a, git_dir, WORKTREE_NOTE));
}

bool advance_recover(struct arena *a, const char *dir, struct err *e)
{
	const char *git_dir = git_dir_around(a, dir);
	auto_ref_turn struct ref_turn turn = {0};
	struct repo repo;

	return !git_dir || !has_note(a, git_dir) ||
	       (repo_open(a, dir, &repo, e) && ref_turn_try(&repo, &turn, e) &&
		(turn.lock < 0 || follow_recover(&turn, e)));
}
