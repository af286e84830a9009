#include "flow/upstream.h"

#include "base/fs.h"
#include "git/push.h"
#include "git/refs.h"
#include "git/remote.h"
#include "store/consent.h"
#include "store/lock.h"

static bool fast_forward(const struct runner *runner, struct branch *trunk, const char *theirs,
			 struct err *e)
{
	const struct repo *repo = &runner->repo;
	auto_close int turn = -1;
	const char *once_had;

	if (!lock_wait(runner->ws, "trunk", &turn, e) || !branches_read(repo, BRANCHES(trunk), e))
		return false;
	if (git_contains(repo, trunk->commit, theirs))
		return true;
	if (!git_fork_point(repo, branch_ref(repo->arena, trunk->name), theirs, &once_had, e))
		return false;
	if (once_had && !git_contains(repo, trunk->commit, once_had))
		return err_set(e, ERR_REFUSED, "it would bring back commits that you dropped");
	if (!consent_require_for_pull(runner->ws, repo, trunk->commit, theirs, e) ||
	    !remote_fast_forward(repo, trunk, theirs, e))
		return false;
	report_step(runner->ws->report, "%s has followed " PUSH_REMOTE " to %s", trunk->name,
		    git_short(repo->arena, theirs));
	return true;
}

static bool follow(const struct runner *runner, const char *slug, struct err *e)
{
	const struct repo *repo = &runner->repo;
	struct project project;
	struct branch trunk;
	const char *theirs;

	if (!project_load(runner->ws, slug, &project, e) ||
	    !runner_find_trunk(runner, &project, &trunk, e) ||
	    !ref_read(repo, tracking_ref(repo->arena, trunk.name), &theirs, e))
		return false;
	/* The fetch comes before the lock, so that a slow remote holds up no landing. */
	return !theirs || (remote_fetch_branch(repo, trunk.name, &theirs, e) &&
			   fast_forward(runner, &trunk, theirs, e));
}

void upstream_follow(const struct runner *runner, const char *project)
{
	struct err e;

	if (!follow(runner, project, &e) && e.kind != ERR_INTERRUPTED)
		report_warning(runner->ws->report, "trunk does not follow " PUSH_REMOTE ": %s",
			       e.text);
}
