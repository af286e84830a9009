#include "plan/task_work.h"

#include "git/presence.h"
#include "plan/projects.h"
#include "store/lock.h"

bool trunk_has(const struct repo *repo, const struct branch *trunk, const struct branch *branch,
	       bool *has, struct err *e)
{
	enum presence presence;
	bool ok = presence_find(repo, trunk, branch, &presence, e);

	*has = presence != PRESENCE_LACKING;
	return ok;
}

bool task_require_branch(const struct workspace *ws, const struct task *t, struct branch *branch,
			 struct err *e)
{
	struct repo repo;

	return repo_open(ws->arena, ws->root, &repo, e) &&
	       task_branch_name(ws, t, &branch->name, e) &&
	       branches_read(&repo, BRANCHES(branch), e) &&
	       (branch->commit ||
		err_set(e, ERR_NOT_FOUND, "there is no branch %s; see `dacli task status %s`",
			branch->name, task_ref(t)));
}

bool task_branch_read(const struct workspace *ws, const struct task *t, struct branch *branch,
		      bool *unlanded, struct err *e)
{
	struct project project;
	struct branch trunk;
	struct repo repo;
	bool landed = false;

	*branch = (struct branch){0};
	*unlanded = false;
	if (!repo_open(ws->arena, ws->root, &repo, e))
		return e->kind == ERR_NOT_FOUND;
	if (!task_branch_name(ws, t, &branch->name, e) ||
	    !branches_read(&repo, BRANCHES(branch), e))
		return false;
	if (!branch->commit)
		return true;
	if (!project_load(ws, t->file.project, &project, e) ||
	    !trunk_find(&repo, project_landing(&project).base, &trunk, e) ||
	    !trunk_has(&repo, &trunk, branch, &landed, e))
		return false;
	*unlanded = !landed;
	return true;
}

bool task_require_delivered(const struct workspace *ws, const struct task *t, struct err *e)
{
	struct branch branch;
	bool unlanded;

	if (t->file.status != TASK_DONE)
		return err_set(e, ERR_REFUSED, "%s is %s; see `dacli task status %s`", t->file.name,
			       task_status_names[t->file.status], task_ref(t));
	return task_branch_read(ws, t, &branch, &unlanded, e) &&
	       (!unlanded || err_set(e, ERR_REFUSED,
				     "%s is done, but trunk lacks %s; merge or delete that branch",
				     t->file.name, branch.name));
}

const char *task_lock_name(const struct workspace *ws, const char *id)
{
	return str_format(ws->arena, "task %s", id);
}

static bool refuse_busy(const struct task *t, struct err *e)
{
	return err_set(e, ERR_REFUSED, "another dacli is working on %s; see `dacli runs list`",
		       t->file.name);
}

bool task_lock(const struct workspace *ws, const struct task *t, int *lock, struct err *e)
{
	return lock_try(ws, task_lock_name(ws, t->id), lock, e) &&
	       (*lock >= 0 || refuse_busy(t, e));
}

bool task_id_is_locked(const struct workspace *ws, const char *id)
{
	return lock_is_held(ws, task_lock_name(ws, id));
}

bool task_is_locked(const struct workspace *ws, const struct task *t)
{
	return task_id_is_locked(ws, t->id);
}

const struct lease *task_lease(const lease_list *live, const struct task *t)
{
	vec_each (lease, live)
		if (str_equal(lease->task_id, t->id))
			return lease;
	return NULL;
}

bool task_require_idle(const struct workspace *ws, const struct task *t, struct err *e)
{
	lease_list live;

	if (ws->for_later)
		return true;
	return leases_live(ws, &live, e) &&
	       ((!task_lease(&live, t) && !task_is_locked(ws, t)) || refuse_busy(t, e));
}

bool task_require_workable(const struct task *t, struct err *e)
{
	return !task_is_milestone(t) || err_set(e, ERR_REFUSED,
						"%s is an aggregate, so its children do the work; "
						"see `dacli task status %s`",
						t->file.name, task_ref(t));
}
