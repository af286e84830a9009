#include "commands/command.h"
#include "flow/reclaim.h"

struct worktree_args {
	struct task *task;
	const char *into;
	strv claims;
	bool apply;
};

#define OPT_ITS_TASK(...) OPT_TASK(struct worktree_args, task, "task", "ref", __VA_ARGS__)

static void describe(const struct task_worktree *w, struct datum *row)
{
	put_text(row, "path", w->git->path);
	put_text(row, "branch", w->git->branch);
	put_text(row, "task", w->task ? task_ref(w->task) : NULL);
}

static bool open_all(const struct workspace *ws, struct repo *repo, task_worktree_list *worktrees,
		     struct err *e)
{
	return repo_open(ws->arena, ws->root, repo, e) &&
	       worktrees_of_tasks(ws, repo, worktrees, e);
}

static bool run_add(struct ctx *c, void *parsed, struct err *e)
{
	const struct task *t = ((const struct worktree_args *)parsed)->task;
	const char *branch;
	struct repo repo;
	bool existed;

	if (!repo_open(c->arena, c->ws->root, &repo, e) ||
	    !worktree_add(c->ws, &repo, t, &branch, &existed, e))
		return false;
	put_text(result_object(c), "path", worktree_path(c->ws, worktree_name(c->arena, &t->file)));
	put_text(c->result, "branch", branch);
	put_text(c->result, "task", task_ref(t));
	put_bool(c->result, "existed", existed);
	return true;
}

COMMAND(add) = {
	.path = "worktree add",
	.area = AREA_LANDING,
	.summary = "Check out a task's branch in a worktree, to work on it by hand, and print its "
		   "path",
	.example = "dacli worktree add --task 1",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Adds a git worktree, and the task's branch if it has none"),
	.gate = "No run may be on the task",
	OPTIONS(struct worktree_args, OPT_ITS_TASK("The task", .required = true)),
	.run = run_add,
	.view = "{^dry_run}{path}\n{/}",
};

static bool run_list(struct ctx *c, UNUSED void *parsed, struct err *e)
{
	task_worktree_list worktrees;
	struct repo repo;

	if (!open_all(c->ws, &repo, &worktrees, e))
		return false;
	result_array(c);
	vec_each (w, &worktrees) {
		struct datum *row = push_object(c->result);
		strv dirty;

		describe(w, row);
		if (!worktree_dirty_paths(&repo, w->git, &dirty, e))
			return false;
		put_int(row, "dirty", (long long)dirty.len);
		put_bool(row, "locked", w->git->is_locked);
		put_bool(row, "missing", w->git->is_broken);
	}
	return true;
}

COMMAND(list) = {
	.path = "worktree list",
	.summary = "List the worktrees of tasks",
	.example = "dacli worktree list",
	.traits = NEEDS_WORKSPACE,
	.run = run_list,
	.view = "{#.}{task}\t{branch}{^branch}(detached){/}\t{dirty} uncommitted\t{path}"
		"{#locked} (locked){/}{#missing} (missing){/}\n{/}",
};

static bool run_remove(struct ctx *c, void *parsed, struct err *e)
{
	const struct worktree_args *args = parsed;
	struct task_worktree w;
	struct repo repo;
	strv saved = {0};

	if (!repo_open(c->arena, c->ws->root, &repo, e) ||
	    !worktree_choose(c->ws, &repo, args->task, c->cwd, &w, e) ||
	    !worktree_remove(c->ws, &repo, &w, c->cwd, &saved, e))
		return false;
	describe(&w, result_object(c));
	put_list(c->result, "saved", saved.items);
	return true;
}

COMMAND(remove_command) = {
	.path = "worktree remove",
	.summary = "Remove a task's worktree, keeping its branch and saving its other files",
	.example = "dacli worktree remove --task 1",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Saves a worktree's uncommitted files, and removes it"),
	.gate = "No run may be on the task",
	OPTIONS(struct worktree_args, OPT_ITS_TASK("The task", .required = true)),
	.run = run_remove,
	.view = "{^dry_run}removed {path}\n{/}",
};

/* One that may not be removed is listed as kept, and does not stop the others. */
static bool prune_one(struct ctx *c, const struct repo *repo, const struct task_worktree *w,
		      const char *why, struct err *e)
{
	strv saved = {0};
	bool removed = worktree_remove(c->ws, repo, w, c->cwd, &saved, e);

	if (!removed && e->kind != ERR_REFUSED)
		return false;

	struct datum *row = push_object(c->result);
	describe(w, row);
	put_bool(row, "kept", !removed);
	put_text(row, "reason", removed ? why : e->text);
	put_list(row, "saved", saved.items);
	return true;
}

static bool run_prune(struct ctx *c, void *parsed, struct err *e)
{
	const struct worktree_args *args = parsed;
	task_worktree_list worktrees;
	struct repo repo;

	if (!open_all(c->ws, &repo, &worktrees, e))
		return false;
	result_array(c);
	vec_each (w, &worktrees) {
		const char *why;

		if (!worktree_is_spent(c->ws, &repo, w, args->into, &why, e) ||
		    (why && !prune_one(c, &repo, w, why, e)))
			return false;
	}
	return true;
}

COMMAND(prune) = {
	.path = "worktree prune",
	.summary = "Remove the worktrees whose task is done, or whose branch is gone or merged",
	.example = "dacli worktree prune",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Does `worktree remove` to each worktree that is no longer needed"),
	OPTIONS(struct worktree_args, OPT_LINE(struct worktree_args, into, "into", "branch",
					       "What counts as trunk; the project's by default")),
	.run = run_prune,
	.view = "{#.}{#kept}keep{/}{^kept}prune{/}\t{path}\t{reason}\n{/}",
};

static bool run_reclaim(struct ctx *c, void *parsed, struct err *e)
{
	const struct worktree_args *args = parsed;
	struct datum *described = datum_object(c->arena);
	struct task_worktree w;
	struct repo repo;

	return repo_open(c->arena, c->ws->root, &repo, e) &&
	       worktree_choose(c->ws, &repo, args->task, c->cwd, &w, e) &&
	       worktree_reclaim(c->ws, c->actor, &repo, &w, &args->claims, args->apply, described,
				e) &&
	       result_is(c, described);
}

COMMAND(reclaim) = {
	.path = "worktree reclaim",
	.summary = "Take over a task's worktree from an agent whose runs have ended",
	.example = "dacli worktree reclaim --task 1 --claim src --apply",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("With --apply, records the transfer in the task and beside its last run"),
	.gate = "Root; every run of the task must have ended",
	OPTIONS(struct worktree_args,
		OPT_LIST(struct worktree_args, claims, "claim", "paths", "What you will change",
			 .required = true),
		OPT_ITS_TASK("The task, unless you are in its worktree"),
		OPT_FLAG(struct worktree_args, apply, "apply",
			 "Record it, instead of only showing it")),
	.run = run_reclaim,
	.view = "worktree\t{path}\nbranch\t{branch}\nuncommitted\t{dirty}\nfrom\t{prior_owner} "
		"(run {prior_run})\n"
		"to\t{new_owner}, for {claims}\n{^applied}{^dry_run}add --apply to record "
		"this\n{/}{/}",
};
