#include "land/worktrees.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "git/advance.h"
#include "git/push.h"
#include "git/remote.h"
#include "land/discard.h"
#include "land/worktree_setup.h"
#include "plan/projects.h"
#include "plan/task_work.h"
#include "store/task_query.h"

const char *worktree_name(struct arena *a, const struct task_file *file)
{
	return str_format(a, "%s-%s", file->project, file->name);
}

const char *worktree_path(const struct workspace *ws, const char *name)
{
	return str_format(ws->arena, "%s/worktrees/%s",
			  str_or(fs_realpath(ws->arena, ws->dir), ws->dir), name);
}

bool worktrees_require_inside(const struct workspace *ws, struct err *e)
{
	const char *folder = workspace_path(ws, "worktrees");

	return !fs_readlink(ws->arena, folder) ||
	       err_set(e, ERR_REFUSED, "%s is a link; remove it", folder);
}

bool worktrees_of_tasks(const struct workspace *ws, const struct repo *repo,
			task_worktree_list *worktrees, struct err *e)
{
	struct arena *a = ws->arena;
	struct map files = {a};
	task_summary_list tasks;
	worktree_list all;

	*worktrees = (task_worktree_list){0};
	if (!worktrees_read(repo, &all, e) || !task_summaries(ws, NULL, TASK_ANY, &tasks, e))
		return false;
	vec_each (summary, &tasks)
		map_put(&files, worktree_name(a, &summary->file), &summary->file);
	vec_each (w, &all) {
		const char *name = path_base(w->path);
		const struct task_file *file = map_get(&files, name);
		struct task *t = file ? arena_new(a, struct task) : NULL;

		if (!str_equal(w->path, worktree_path(ws, name)))
			continue;
		if (t && !task_load(ws, file, t, e))
			return false;
		vec_push(a, worktrees, {w, name, t});
	}
	return true;
}

bool worktree_choose(const struct workspace *ws, const struct repo *repo, const struct task *t,
		     const char *cwd, struct task_worktree *chosen, struct err *e)
{
	task_worktree_list all;

	if (!worktrees_of_tasks(ws, repo, &all, e))
		return false;
	vec_each (w, &all)
		if (t ? str_equal(w->name, worktree_name(ws->arena, &t->file))
		      : path_within(cwd, w->git->path)) {
			*chosen = *w;
			return true;
		}
	if (t)
		return err_set(e, ERR_NOT_FOUND, "%s has no worktree; see `dacli worktree list`",
			       t->file.name);
	return err_set(e, ERR_USAGE, "this is not a task's worktree; go into one, or add --task");
}

static bool find_trunk(const struct workspace *ws, const struct repo *repo, const struct task *t,
		       const char *into, struct branch *trunk, struct err *e)
{
	struct project project;

	if (!branch_name_check(into, e))
		return false;
	if (into || !t)
		return trunk_find(repo, into, trunk, e);
	return project_load(ws, t->file.project, &project, e) &&
	       trunk_find(repo, project_landing(&project).base, trunk, e);
}

/* A pull request is merged into the remote's trunk, so work for one starts from that. */
static bool follow_remote(const struct workspace *ws, const struct repo *repo, const struct task *t,
			  struct branch *trunk, struct err *e)
{
	struct project project;

	if (!project_load(ws, t->file.project, &project, e))
		return false;
	if (!str_equal(project_landing(&project).mode, "pr"))
		return true;
	if (!push_require_remote(repo, e))
		return e->kind == ERR_NOT_FOUND;
	return remote_fetch_branch(repo, trunk->name, &trunk->commit, e) ||
	       err_set(e, ERR_REFUSED,
		       "cannot fetch %s from " PUSH_REMOTE ", so no branch was made: %s",
		       trunk->name, e->text);
}

static bool start_branch(struct workspace *ws, const struct repo *repo, struct branch *branch,
			 const char *commit, struct err *e)
{
	struct advance outcome;

	if (!branch_advance(repo, branch, commit, "dacli: worktree add", &outcome, e))
		return false;
	if (outcome.result != ADVANCE_DONE)
		return err_set(e, ERR_REFUSED, "someone has just made %s; run this again",
			       branch->name);
	branch->commit = commit;
	return txn_note_git(ws, &(struct git_change){GIT_BRANCH, branch->name, NULL, commit}, e);
}

bool worktree_add_locked(struct workspace *ws, const struct repo *repo, const struct task *t,
			 const char **branch_name, bool *existed, struct err *e)
{
	const char *name = worktree_name(ws->arena, &t->file);
	const char *path = worktree_path(ws, name);
	const struct worktree *there;
	struct branch branch = {0};
	struct branch trunk;

	if (!worktrees_require_inside(ws, e) || !task_branch_name(ws, t, &branch.name, e) ||
	    !branches_read(repo, BRANCHES(&branch), e) || !worktree_find(repo, path, &there, e) ||
	    !find_trunk(ws, repo, t, NULL, &trunk, e))
		return false;
	*existed = there && !there->is_broken && !there->is_unfinished;
	*branch_name = *existed ? there->branch : branch.name;
	if (*existed)
		return true;
	/* As when the repository has been moved. */
	if (!there && fs_is_file(path_join(ws->arena, path, ".git")))
		return err_set(e, ERR_REFUSED,
			       "git has lost track of that worktree; run `git worktree repair %s`",
			       text_shell_word(ws->arena, path));
	if (!there && fs_exists(path))
		return err_set(e, ERR_REFUSED, "%s is in the way; move it", path);
	if (branch.worktree && !str_equal(branch.worktree, path))
		return err_set(e, ERR_REFUSED,
			       "%s is checked out in %s; work there, or switch away from it",
			       branch.name, branch.worktree);
	if (ws->dry_run) {
		report_step(ws->report, "would check out %s in %s", branch.name, path);
		return true;
	}
	if ((!branch.commit && !follow_remote(ws, repo, t, &trunk, e)) ||
	    (there && !discard(ws, repo, &(struct leftovers){there}, &(strv){0}, e)) ||
	    (!branch.commit && !start_branch(ws, repo, &branch, trunk.commit, e)) ||
	    !worktree_restore(repo, path, branch.name, branch.commit, e) ||
	    !txn_note_git(
		    ws, &(struct git_change){GIT_WORKTREE, name, NULL, branch.commit, branch.name},
		    e))
		return false;
	worktree_set_up(ws, repo, t, path, str_equal(branch.commit, trunk.commit));
	return true;
}

bool worktree_add(struct workspace *ws, const struct repo *repo, const struct task *t,
		  const char **branch, bool *existed, struct err *e)
{
	auto_close int lock = -1;

	return task_require_workable(t, e) && task_require_idle(ws, t, e) &&
	       (ws->dry_run || task_lock(ws, t, &lock, e)) &&
	       worktree_add_locked(ws, repo, t, branch, existed, e);
}

bool worktree_remove(struct workspace *ws, const struct repo *repo, const struct task_worktree *w,
		     const char *cwd, strv *saved, struct err *e)
{
	auto_close int lock = -1;

	if (path_within(cwd, w->git->path))
		return err_set(e, ERR_REFUSED, "you are in %s; leave it first", w->git->path);
	if (w->task && (!task_require_idle(ws, w->task, e) ||
			(!ws->dry_run && !task_lock(ws, w->task, &lock, e))))
		return false;
	return discard(ws, repo, &(struct leftovers){w->git}, saved, e);
}

bool worktree_is_spent(const struct workspace *ws, const struct repo *repo,
		       const struct task_worktree *w, const char *into, const char **why,
		       struct err *e)
{
	struct branch branch = {w->git->branch};
	bool is_merged = false;
	struct branch trunk;
	strv dirty;

	*why = NULL;
	if (!find_trunk(ws, repo, w->task, into, &trunk, e) ||
	    (!branch.name && w->task && !task_branch_name(ws, w->task, &branch.name, e)) ||
	    (branch.name && !branches_read(repo, BRANCHES(&branch), e)))
		return false;
	if (!fs_exists(w->git->path))
		*why = "its folder is gone";
	else if (!branch.commit)
		*why = "its branch is gone";
	else if (w->task && w->task->file.status == TASK_DONE)
		*why = "its task is done";
	if (*why || !w->git->branch)
		return true;
	if (!trunk_has(repo, &trunk, &branch, &is_merged, e) ||
	    !worktree_dirty_paths(repo, w->git, &dirty, e))
		return false;
	if (is_merged && !dirty.len)
		*why = str_format(ws->arena, "%s has all of it", trunk.name);
	return true;
}
