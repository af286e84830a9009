#include "flow/commit.h"

#include "base/fs.h"
#include "base/path.h"
#include "git/message.h"
#include "git/staging.h"
#include "land/scope.h"
#include "plan/branch_name.h"
#include "plan/claims.h"
#include "run/attribution.h"
#include "store/event_query.h"
#include "store/task_finder.h"

enum {
	MESSAGE_MAX_BYTES = 16 * 1024
};

/* The agent's .git is never read: its run is snapshotted and fenced as ever, under this message. */
static bool leave_message(const struct runner *runner, const struct commit_request *request,
			  struct datum *result, struct err *e)
{
	const struct lease *lease = runner->parent;

	if (request->task && !str_equal(request->task->id, lease->task_id))
		return err_set(e, ERR_REFUSED, "your run is on %s; leave out --task", lease->task);
	if (!lease->branch)
		return err_set(e, ERR_REFUSED, "your run changes no branch; end it with a note");
	put_text(result, "branch", lease->branch);
	put_text(result, "task", lease->task);
	put_bool(result, "deferred", true);
	return runner->ws->dry_run ||
	       attribution_leave_message(runner->ws, lease->run, request->message, e);
}

static bool open_checkout(struct runner *runner, const char *cwd, struct repo *here,
			  struct branch *branch, struct err *e)
{
	const struct workspace *ws = runner->ws;
	const char *slots = str_format(ws->arena, "%s/worktrees/_",
				       str_or(fs_realpath(ws->arena, ws->dir), ws->dir));
	const char *name;

	/* An agent could write the .git there, so git may not even look at it. */
	if (str_after(str_or(fs_realpath(ws->arena, cwd), cwd), slots))
		return err_set(
			e, ERR_REFUSED,
			"this is an agent's checkout; use `dacli worktree add --task <ref>`");
	if (!repo_open(ws->arena, ws->root, &runner->repo, e) ||
	    !repo_open(ws->arena, cwd, here, e) || !branch_current(here, &name, e))
		return false;
	if (!str_equal(here->git_dir, runner->repo.git_dir))
		return err_set(e, ERR_REFUSED, "%s is not this workspace's repository; use git",
			       here->root);
	*branch = (struct branch){name};
	if (!branch->name)
		return err_set(e, ERR_REFUSED, "HEAD is detached; switch to a branch first");
	return branches_read(here, BRANCHES(branch), e) &&
	       (branch->commit ||
		err_set(e, ERR_REFUSED, "%s has no commits; make the first with git",
			branch->name));
}

static bool refuse_trunk(const struct runner *runner, const struct branch *branch, struct err *e)
{
	bool is_trunk = str_index(ARGV("main", "master"), branch->name) >= 0;
	project_list projects;

	if (!project_load_all(runner->ws, &projects, e))
		return false;
	for (size_t i = 0; i <= projects.len && !is_trunk; i++) {
		struct branch trunk;
		struct err none;

		is_trunk = runner_find_trunk(runner, i ? &projects.items[i - 1] : NULL, &trunk,
					     &none) &&
			   str_equal(trunk.name, branch->name);
	}
	return !is_trunk ||
	       err_set(e, ERR_REFUSED,
		       "%s is trunk, where only checked work lands; get a branch with `dacli "
		       "worktree add --task <ref>`",
		       branch->name);
}

/* Several projects may have a task of the branch's name, and only one of them has the branch. */
static bool find_task(const struct workspace *ws, const char *branch, struct task **t,
		      struct err *e)
{
	struct task *found = arena_new(ws->arena, struct task);
	struct task_file named;
	strv projects;

	if (!str_after(branch, TASK_BRANCHES) || !task_file_parse(path_base(branch), &named))
		return true;
	if (!project_slugs(ws, &projects, e))
		return false;
	vec_each (project, &projects) {
		struct err absent;
		bool owns;

		if (!task_find(ws, str_format(ws->arena, "%s/%d", *project, named.seq), NULL, found,
			       &absent) ||
		    !task_owns_branch(ws, found, branch, &owns, &absent) || !owns)
			continue;
		if (*t && !str_equal((*t)->id, found->id))
			return err_set(e, ERR_REFUSED, "%s belongs to %s; leave out --task", branch,
				       found->file.name);
		*t = found;
		break;
	}
	return true;
}

static bool require_own(const struct runner *runner, const struct task *t, struct err *e)
{
	const char *owner = task_owner(t);

	if (owner && !actor_is_root(runner->caller) && !str_equal(owner, runner->caller->id) &&
	    !str_equal(owner, ROOT_AGENT))
		return err_set(e, ERR_REFUSED, "%s is the work of %s; commit in your own worktree",
			       t->file.name, owner);
	return task_require_idle(runner->ws, t, e);
}

static bool find_scope(const struct runner *runner, const struct task *t,
		       const struct branch *branch, strv *claims, struct err *e)
{
	struct project project;
	struct branch trunk;

	return project_load(runner->ws, t->file.project, &project, e) &&
	       runner_find_trunk(runner, &project, &trunk, e) &&
	       scope_of_branch(runner->ws, &runner->repo, t, &trunk, branch, claims, e);
}

static bool require_in_scope(const struct workspace *ws, const struct task *t, const strv *claims,
			     const strv *paths, struct err *e)
{
	strv outside = {0};

	vec_each (path, paths)
		if (!claims_cover(claims, *path) && !path_within(*path, WORKSPACE_DIR))
			strv_push(ws->arena, &outside, *path);
	return !outside.len ||
	       err_set(e, ERR_REFUSED,
		       "%s may change only %s, not %s; leave that out, or add --force",
		       t->file.name, strv_summary(ws->arena, claims),
		       strv_summary(ws->arena, &outside));
}

static struct commit_draft draft_for(const struct runner *runner,
				     const struct commit_request *request)
{
	const struct actor *caller = runner->caller;
	const struct lease author = {.agent = caller->id,
				     .role = actor_is_root(caller) ? NULL : caller->role,
				     .task = request->task ? request->task->file.name : NULL,
				     .message = request->message};
	struct commit_draft draft = attributed_commit(runner->ws, &author);

	draft.by_operator = true;
	return draft;
}

static bool log_commit(const struct runner *runner, const struct task *t, const char *commit,
		       const char *message, struct err *e)
{
	const char *body =
		str_format(runner->ws->arena, "%s %.*s\nrole: %s", commit,
			   (int)strcspn(message, "\n"), message, str_or(runner->caller->role, "-"));
	auto_txn struct txn txn = {0};

	if (!txn_begin(runner->ws, &txn, e))
		return false;
	event_append(&txn, &(struct event){.kind = "commit",
					   .author = runner->caller->id,
					   .about = t ? t->id : NULL,
					   .body = body});
	return txn_commit(&txn, e);
}

/* With nothing to commit, the tip may be this very commit, by a dacli killed before its event. */
static bool require_unlogged(const struct runner *runner, const struct branch *branch,
			     const char *message, struct err *e)
{
	const struct event_filter own = {.kind = "commit", .author = runner->caller->id};
	const char *tip;
	event_list logged;

	if (!git_message_of(&runner->repo, branch->commit, MESSAGE_WHOLE, &tip, e) ||
	    !events_find(runner->ws, &own, &logged, e))
		return false;

	bool unlogged = str_is(str_trim(str_of(message)), tip);
	vec_each (event, &logged)
		unlogged &= !str_after(event->body, branch->commit);
	return unlogged ||
	       err_set(e, ERR_USAGE, "there is nothing to commit; change or stage a file first");
}

bool commit_work(struct runner *runner, struct commit_request *request, struct datum *result,
		 struct err *e)
{
	const char *commit = NULL;
	struct branch branch;
	struct repo here;
	strv claims = {0};
	strv paths;

	if (!request->message)
		return err_set(e, ERR_USAGE, "<message> must not be empty");
	if (strlen(request->message) > MESSAGE_MAX_BYTES)
		return err_set(e, ERR_USAGE, "<message> is over the limit of %d KiB",
			       MESSAGE_MAX_BYTES / 1024);
	put_text(result, "schema", "commit-result/v1");
	if (runner->parent)
		return leave_message(runner, request, result, e);
	if (!open_checkout(runner, request->cwd, &here, &branch, e) ||
	    !refuse_trunk(runner, &branch, e) ||
	    !find_task(runner->ws, branch.name, &request->task, e) ||
	    (request->task && !require_own(runner, request->task, e)) ||
	    !staging_paths(&here, !request->no_add, &paths, e))
		return false;

	struct commit_draft draft = draft_for(runner, request);
	commit = paths.len ? NULL : branch.commit;
	if ((commit && !require_unlogged(runner, &branch, draft.message, e)) ||
	    (request->task && !request->force &&
	     (!find_scope(runner, request->task, &branch, &claims, e) ||
	      !require_in_scope(runner->ws, request->task, &claims, &paths, e))))
		return false;
	if (!runner->ws->dry_run &&
	    ((!commit && !staging_commit(&here, &branch, !request->no_add, &draft, &commit, e)) ||
	     !log_commit(runner, request->task, commit, draft.message, e)))
		return false;
	put_text(result, "branch", branch.name);
	put_text(result, "task", request->task ? request->task->file.name : NULL);
	put_text(result, "commit", commit);
	put_list(result, "paths", paths.items);
	put_list(result, "diagnostics",
		 ARGV(claims.len || request->force ? NULL : "path_scope_unavailable"));
	put_bool(result, "deferred", false);
	return true;
}
