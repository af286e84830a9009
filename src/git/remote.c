#include "git/remote.h"

#include <strings.h>

#include "git/advance.h"
#include "git/objects.h"
#include "git/push.h"
#include "git/rebase.h"
#include "git/refs.h"

/* A loop asks unbidden, and must get past a dead link or a password dialog that nobody sees. */
enum {
	ANSWER_TIMEOUT_MS = 60 * 1000
};

static bool url_names(const char *url, const char *name)
{
	size_t len = strlen(url) - str_ends(url, "/");
	size_t wanted = strlen(name);

	if (len > strlen(".git") && !strncmp(url + len - strlen(".git"), ".git", strlen(".git")))
		len -= strlen(".git");
	return len > wanted && strchr("/:", url[len - wanted - 1]) &&
	       !strncasecmp(url + len - wanted, name, wanted);
}

bool remote_require_named(const struct repo *repo, const char *name, struct err *e)
{
	const struct git_call call = {ARGV("remote", "get-url", "--push", "--all", PUSH_REMOTE)};
	const char *listing;

	if (!push_require_remote(repo, e) || !git_line(repo, &call, &listing, e))
		return false;

	strv urls = strv_split(repo->arena, listing, '\n');
	vec_each (url, &urls)
		if (!url_names(*url, name)) /* not quoted, as it may hold a password */
			return err_set(e, ERR_REFUSED,
				       PUSH_REMOTE " is not the linked repository %s; see `git "
						   "remote -v` and `dacli github link`",
				       name);
	return true;
}

bool remote_read(const struct repo *repo, const char *ref, const char **commit, struct err *e)
{
	const struct git_call call = {ARGV("ls-remote", "--", PUSH_REMOTE, ref),
				      .timeout_ms = ANSWER_TIMEOUT_MS};
	const char *listing;

	*commit = NULL;
	if (!git_line(repo, &call, &listing, e))
		return false;

	strv lines = strv_split(repo->arena, listing, '\n');
	vec_each (line, &lines) {
		strv fields = strv_split(repo->arena, *line, '\t');

		if (fields.len == 2 && str_equal(fields.items[1], ref))
			*commit = fields.items[0];
	}
	return true;
}

bool remote_fetch_commit(const struct repo *repo, const char *commit, struct err *e)
{
	const struct git_call call = {
		ARGV("fetch", "--no-tags", "--no-prune", "--refmap=", "--no-recurse-submodules",
		     "--no-write-fetch-head", "--no-auto-maintenance", "--", PUSH_REMOTE, commit)};
	/* A fetch that was cut short can leave a commit without its files. */
	const struct git_call is_whole = {
		ARGV("rev-list", "--quiet", "--objects", commit, "--not", "--all")};
	struct err absent;

	return git_run(repo, &is_whole, NULL, &absent) || git_run(repo, &call, NULL, e);
}

/* The ref is not left to `git fetch`, whose lock would outlive a kill: see git/intent.h. */
bool remote_fetch_branch(const struct repo *repo, const char *name, const char **commit,
			 struct err *e)
{
	const char *tracking = tracking_ref(repo->arena, name);
	const char *known;

	if (!remote_read(repo, branch_ref(repo->arena, name), commit, e) ||
	    !ref_read(repo, tracking, &known, e))
		return false;
	if (!*commit)
		return err_set(e, ERR_NOT_FOUND, PUSH_REMOTE " has no branch %s; push it first",
			       name);
	return str_equal(known, *commit) ||
	       (remote_fetch_commit(repo, *commit, e) && ref_set(repo, tracking, *commit, e));
}

static bool follow(const struct repo *repo, struct branch *branch, const char *commit,
		   struct err *e)
{
	struct advance advance;

	if (!branch_advance(repo, branch, commit, "dacli: follow " PUSH_REMOTE, &advance, e))
		return false;
	if (advance.result != ADVANCE_DONE)
		return err_set(e, ERR_REFUSED, "%s cannot follow " PUSH_REMOTE ": %s", branch->name,
			       str_or(advance.obstacle, "it has just moved; run this again"));
	return branches_read(repo, BRANCHES(branch), e);
}

bool remote_fast_forward(const struct repo *repo, struct branch *branch, const char *commit,
			 struct err *e)
{

	if (git_contains(repo, branch->commit, commit))
		return true;
	if (!remote_fetch_commit(repo, commit, e))
		return false;
	if (branch->commit && !git_contains(repo, commit, branch->commit))
		return err_set(e, ERR_REFUSED,
			       "%s has diverged from " PUSH_REMOTE
			       "; merge %s into it, then run this again",
			       branch->name, git_short(repo->arena, commit));
	return follow(repo, branch, commit, e);
}

bool remote_rebase(const struct repo *repo, struct branch *branch, struct err *e)
{
	struct arena *a = repo->arena;
	const char *rebased;
	const char *theirs;
	const char *fork;
	strv conflicts;

	if (!remote_fetch_branch(repo, branch->name, &theirs, e))
		return false;
	if (git_contains(repo, theirs, branch->commit))
		return remote_fast_forward(repo, branch, theirs, e);
	if (!git_fork_point(repo, branch_ref(a, branch->name), theirs, &fork, e))
		return false;
	/* Commits that were amended or dropped here would come back. */
	if (!git_contains(repo, branch->commit, fork))
		return err_set(
			e, ERR_REFUSED,
			PUSH_REMOTE
			" has another history of %s; merge or delete that one, then run this again",
			branch->name);
	if (!git_rebase(repo, branch->commit, theirs, &rebased, &conflicts, e))
		return false;
	if (conflicts.len)
		return err_set(e, ERR_REFUSED,
			       "%s conflicts with " PUSH_REMOTE
			       "/%s in %s; rebase or merge it with git, then run this again",
			       branch->name, branch->name, strv_summary(a, &conflicts));
	return follow(repo, branch, rebased, e);
}
