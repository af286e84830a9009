#include "flow/push.h"

#include "base/fs.h"
#include "flow/forge.h"
#include "git/push.h"
#include "git/remote.h"
#include "plan/ownership.h"
#include "plan/task_work.h"

bool push_and_describe(const struct workspace *ws, const struct repo *repo, const strv *names,
		       struct datum *result, struct err *e)
{
	if (ws->dry_run) {
		report_step(ws->report, "would push %s", strv_summary(ws->arena, names));
		return true;
	}
	if (!push_branches(repo, names, e))
		return false;

	struct datum *described = put_object(result, "pushed");
	put_text(described, "remote", PUSH_REMOTE);
	put_list(described, "branches", names->items);
	return true;
}

static bool catch_up(const struct workspace *ws, const struct actor *actor, const struct repo *repo,
		     const struct task *t, struct branch *branch, struct err *e)
{
	auto_close int lock = -1;

	if (!ownership_require(actor, t, e) || !task_require_idle(ws, t, e) ||
	    !task_lock(ws, t, &lock, e) || !remote_rebase(repo, branch, e))
		return err_wrap(e, "nothing was pushed");
	report_step(ws->report, "%s was rebased onto the new commits of " PUSH_REMOTE,
		    branch->name);
	return true;
}

bool push_task(struct workspace *ws, const struct actor *actor, const struct task *t,
	       struct datum *result, struct err *e)
{
	struct branch branch = {0};
	struct repo repo;

	if (!task_require_branch(ws, t, &branch, e) || !repo_open(ws->arena, ws->root, &repo, e))
		return false;

	strv names = {0};
	strv_push(ws->arena, &names, branch.name);
	if (!push_require_remote(&repo, e) || !forge_vet_history(&repo, &branch, e) ||
	    !txn_note_effect(ws, e))
		return false;

	bool sent = push_and_describe(ws, &repo, &names, result, e) ||
		    (e->kind == ERR_REFUSED && catch_up(ws, actor, &repo, t, &branch, e) &&
		     push_and_describe(ws, &repo, &names, result, e));
	return sent && (ws->dry_run || push_track(&repo, branch.name, e));
}
