#include "git/staging.h"

#include "git/index_lock.h"
#include "git/intent.h"
#include "git/operation.h"

bool staging_paths(const struct repo *repo, bool adds, strv *paths, struct err *e)
{
	const struct git_call call = {ARGV("status", "--porcelain", "-z", "--no-renames", "-uall",
					   "--ignore-submodules=dirty"),
				      .env = ARGV("GIT_OPTIONAL_LOCKS", "0")};
	strv entries;

	*paths = (strv){0};
	if (!git_fields(repo, &call, &entries, e))
		return false;
	vec_each (entry, &entries) { /* "XY path", where X compares the index with HEAD */
		const char *state = str_dup(repo->arena, (struct str){*entry, 2});
		const char *path = *entry + strlen("XY ");

		if (strchr(state, 'U') || str_equal(state, "AA") || str_equal(state, "DD"))
			return err_set(e, ERR_REFUSED,
				       "%s has a conflict; resolve it and `git add` it first",
				       path);
		if (adds ? !str_equal(state, "AD") : !strchr(" ?", *state))
			strv_push(repo->arena, paths, path);
	}
	return true;
}

/* Git alone knows how to end these. */
static bool require_at_rest(const struct repo *repo, const char *own_dir, struct err *e)
{
	const char *operation;

	return operation_in(repo, repo->root, own_dir, &operation, e) &&
	       (!operation ||
		err_set(e, ERR_REFUSED, "a %s is in progress; finish or abort it with git",
			operation));
}

static bool stage(const struct repo *repo, const struct intent *intent, bool adds,
		  const char **tree, struct err *e)
{
	auto_ref_turn struct ref_turn turn = {0};
	const char *index;

	if (!ref_turn_take(repo, &turn, e) || !ref_turn_declare(&turn, intent, e) ||
	    !index_lock_take(repo->arena, intent->own_dir, &index, e))
		return false;
	turn.git_tidied = true; /* no git here locks a ref */
	if (!index)
		return err_set(e, ERR_FAILED, "another git holds %s/index.lock; wait for it",
			       intent->own_dir);

	const char *const *env = ARGV("GIT_INDEX_FILE", index);
	return (!adds || git_run(&turn.repo, &(struct git_call){ARGV("add", "--all"), .env = env},
				 NULL, e)) &&
	       git_line(&turn.repo, &(struct git_call){ARGV("write-tree"), .env = env}, tree, e) &&
	       index_lock_commit(repo->arena, intent->own_dir, e);
}

bool staging_commit(const struct repo *repo, const struct branch *branch, bool adds,
		    struct commit_draft *draft, const char **commit, struct err *e)
{
	struct intent intent = {branch_ref(repo->arena, branch->name), branch->commit};

	if (!repo_own_dir(repo, repo->root, &intent.own_dir, e) ||
	    !require_at_rest(repo, intent.own_dir, e) ||
	    !stage(repo, &intent, adds, &draft->tree, e))
		return false;
	if (str_equal(draft->tree, branch->tree))
		return err_set(e, ERR_USAGE, "there is nothing to commit; change a file first");
	draft->parents[0] = branch->commit;
	if (!git_commit(repo, draft, commit, e))
		return false;
	intent.commit = *commit;

	const struct git_call update = {
		ARGV("update-ref", "-m", "dacli: commit", intent.ref, *commit, branch->commit)};
	return git_change_ref(repo, &intent, &update, e);
}
