#include "git/clone.h"

#include "base/env.h"
#include "git/branch.h"
#include "git/refs.h"

bool clone_files(struct arena *a, const char *url, const char *dir, const char **commit,
		 struct err *e)
{
	/* Where links are off, git would pass one off as a small file. */
	const struct git_call download = {ARGV("-c", "core.symlinks=true", "-c",
					       "core.autocrlf=false", "-c", "core.eol=lf", "clone",
					       "--quiet", "--depth=1", "--", url, dir)};
	struct repo repo;

	if (!repo_none(a, &repo, e) || !git_run(&repo, &download, NULL, e))
		return false;
	repo.root = dir;
	return ref_read(&repo, "HEAD", commit, e);
}

static const char *helper_setting(const struct bare_clone *clone)
{
	return str_format(clone->repo.arena, "credential.helper=%s", clone->credential_helper);
}

bool clone_bare(struct arena *a, const char *url, const char *dir, struct bare_clone *clone,
		struct err *e)
{
	struct repo *repo = &clone->repo;

	if (!repo_none(a, repo, e))
		return false;

	/* Git 2.38 refuses --origin beside --bare. */
	const struct git_call download = {ARGV("-c", helper_setting(clone), "-c",
					       "clone.defaultRemoteName=origin", "clone", "--quiet",
					       "--bare", "--depth=1", "--", url, dir)};
	if (!git_run(repo, &download, NULL, e))
		return false;
	repo->root = repo->git_dir = dir;
	env_set(a, &repo->env, "GIT_DIR", dir);
	return true;
}

bool clone_commit_file(const struct bare_clone *clone, const char *file, const char *text,
		       struct commit_draft *draft, const char **commit, struct err *e)
{
	const struct git_call store = {ARGV("hash-object", "-w", "--stdin"), .input = str_of(text)};
	const struct repo *repo = &clone->repo;
	const char *blob;

	if (!git_line(repo, &store, &blob, e))
		return false;

	const struct git_call add = {
		ARGV("update-index", "--add", "--cacheinfo", "100644", blob, file)};
	draft->parents[0] = "HEAD";
	return git_run(repo, &(struct git_call){ARGV("read-tree", "HEAD")}, NULL, e) &&
	       git_run(repo, &add, NULL, e) &&
	       git_line(repo, &(struct git_call){ARGV("write-tree")}, &draft->tree, e) &&
	       git_commit(repo, draft, commit, e);
}

bool clone_push(const struct bare_clone *clone, const char *commit, struct err *e)
{
	struct arena *a = clone->repo.arena;
	const char *branch;

	if (!branch_current(&clone->repo, &branch, e))
		return false;
	if (!branch)
		return err_set(e, ERR_FAILED, "that repository has no default branch; give it one");

	const struct git_call push = {ARGV("-c", helper_setting(clone), "push", "--quiet", "--",
					   "origin",
					   str_format(a, "%s:%s", commit, branch_ref(a, branch)))};
	return git_run(&clone->repo, &push, NULL, e);
}
