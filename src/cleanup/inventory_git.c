/* The worktrees, branches and refs of an inventory. */
#include "base/path.h"
#include "cleanup/inventory.h"
#include "cleanup/landed.h"
#include "git/objects.h"
#include "github/pulls.h"
#include "plan/branch_name.h"
#include "plan/projects.h"
#include "plan/task_work.h"
#include "run/keep.h"
#include "run/record.h"
#include "store/config.h"

typedef VEC(const struct task_summary *) namesakes;

struct survey {
	struct inventory *inv;
	struct arena *arena;
	struct landed *landed;
	struct map by_number;	/* to namesakes, for the numbers that refs have */
	struct map by_worktree; /* empty until it is needed */
	struct map branches;	/* to refs */
	struct map task_of_run;
	struct map last_landed; /* a task's id, to the last of its runs that trunk names */
	struct map freed;	/* the paths of the worktrees that can go */
	strv bases;		/* the branches that any project lands on */
	bool by_pull_request;
	const struct map *pulls; /* with that, by branch; NULL if they are unknown */
};

static const char *number_key(struct arena *a, int number)
{
	return str_format(a, "%d", number);
}

static bool index_tasks(struct survey *s, const ref_list *refs, struct err *e)
{
	project_list projects;
	struct task_file named;

	s->by_number = s->by_worktree = s->task_of_run = (struct map){s->arena};
	vec_each (run, &s->inv->runs)
		map_put(&s->task_of_run, run->id, map_get(&s->inv->tasks_by_id, run->task));
	vec_each (ref, refs)
		if (task_file_parse(path_base(ref->name), &named))
			map_put(&s->by_number, number_key(s->arena, named.seq),
				arena_new(s->arena, namesakes));
	vec_each (t, &s->inv->tasks) {
		namesakes *all = map_get(&s->by_number, number_key(s->arena, t->file.seq));

		if (all && task_is_listed(s->inv->ws, t))
			vec_push(s->arena, all, t);
	}
	if (!project_load_all(s->inv->ws, &projects, e))
		return false;
	strv_push(s->arena, &s->bases, s->inv->trunk.name);
	vec_each (project, &projects)
		strv_extend(s->arena, &s->bases, ARGV(project_landing(project).base));
	return true;
}

static bool find_task(const struct survey *s, struct remnant *branch, struct err *e)
{
	struct task_file named;

	if (!task_file_parse(path_base(branch->name), &named))
		return true;

	const namesakes *all = map_get(&s->by_number, number_key(s->arena, named.seq));
	for (size_t i = 0; all && i < all->len && !branch->task; i++) {
		const struct task_summary *t = all->items[i];
		bool owns;

		if (!task_owns_branch(s->inv->ws, &(struct task){t->file, t->id}, branch->name,
				      &owns, e))
			return false;
		branch->task = owns ? t : NULL;
	}
	return true;
}

static bool keep_misfit(struct remnant *r, enum misfit misfit, const char *reason)
{
	r->misfit = misfit;
	return remnant_keep(r, reason);
}

static const char *verdict_of_trunk(const struct survey *s, bool has)
{
	return str_format(s->arena, "%s %s its work", s->inv->trunk.name, has ? "has" : "lacks");
}

/* What a branch and a worktree must both satisfy. */
static bool judge_work(const struct survey *s, struct remnant *r, const struct ref *branch,
		       struct err *e)
{
	const char *hold = r->task ? inventory_task_holds(s->inv, r->task) : NULL;
	bool has = false;

	if (!r->task)
		return keep_misfit(r, MISFIT_NO_TASK, "no task has that name");
	if (hold)
		return remnant_keep(r, hold);
	if (s->by_pull_request && !s->pulls)
		return keep_misfit(r, MISFIT_UNKNOWN_PULL_REQUEST,
				   "the state of its pull request is unknown");
	if (!branch)
		return remnant_keep(r, "it is on no branch; see `dacli worktree remove`");

	const struct pull *pull = s->pulls ? map_get(s->pulls, ref_branch_name(branch)) : NULL;
	if (pull && pull->state == PULL_OPEN)
		return keep_misfit(r, MISFIT_OPEN_PULL_REQUEST,
				   str_format(s->arena, "pull request #%d is open", pull->number));
	if (pull && git_contains(&s->inv->repo, pull->head_commit, branch->commit) &&
	    git_contains(&s->inv->repo, s->inv->trunk.commit, pull->merge_commit))
		return remnant_release(
			r, str_format(s->arena, "pull request #%d is merged", pull->number));
	if (!landed_has_branch(s->landed, branch, &has, e))
		return false;
	return has ? remnant_release(r, verdict_of_trunk(s, has))
		   : keep_misfit(r, MISFIT_UNLANDED, verdict_of_trunk(s, has));
}

static const struct task_summary *task_of_worktree(struct survey *s, const char *name)
{
	if (!s->by_worktree.len)
		vec_each (t, &s->inv->tasks)
			if (task_is_listed(s->inv->ws, t))
				map_put(&s->by_worktree, worktree_name(s->arena, &t->file), t);
	return map_get(&s->by_worktree, name);
}

static bool judge_worktree(struct survey *s, struct remnant *r, struct err *e)
{
	const struct inventory *inv = s->inv;
	const struct worktree *w = r->worktree;
	strv dirty;

	if (!str_equal(w->path, worktree_path(inv->ws, path_base(w->path))))
		return remnant_keep(r, "dacli did not make it");
	r->name = path_join(s->arena, "worktrees", path_base(w->path));
	r->task = task_of_worktree(s, path_base(w->path));
	if (!judge_work(s, r, map_get(&s->branches, w->branch), e))
		return false;
	if (!r->is_removable)
		return true;
	if (path_within(inv->cwd, w->path))
		return remnant_keep(r, "you are in it");
	if (!worktree_dirty_paths(&inv->repo, w, &dirty, e))
		return false;
	if (dirty.len)
		return keep_misfit(r, MISFIT_UNCOMMITTED,
				   str_format(s->arena, "it has uncommitted files: %s",
					      strv_summary(s->arena, &dirty)));
	return worktree_require_removable(&inv->repo, w, e) ||
	       (e->kind == ERR_REFUSED && remnant_keep(r, str_dup(s->arena, str_of(e->text))));
}

static bool add_worktrees(struct survey *s, struct err *e)
{
	worktree_list all;

	if (!worktrees_read(&s->inv->repo, &all, e))
		return false;
	vec_each (w, &all) {
		struct remnant r = {REMNANT_WORKTREE, w->path, w->head, .worktree = w};

		if (!judge_worktree(s, &r, e))
			return false;
		if (r.is_removable)
			map_put(&s->freed, w->path, w);
		vec_push(s->arena, &s->inv->remnants, r);
	}
	return true;
}

static bool judge_branch(const struct survey *s, struct remnant *r, const struct ref *ref,
			 struct err *e)
{
	if (strv_has(&s->bases, r->name))
		return remnant_keep(r, "work lands on it");
	if (str_equal(r->name, config_text(s->inv->ws, CONFIG_RECORD_BRANCH)))
		return remnant_keep(r, "it records the workspace");
	if (!str_after(r->name, TASK_BRANCHES))
		return remnant_keep(r, "dacli did not make it");
	if (str_after(r->name, ATTEMPT_BRANCHES))
		return remnant_keep(r, "its race is not over; `dacli work` goes on with it");
	if (!find_task(s, r, e) || !judge_work(s, r, ref, e))
		return false;
	r->worktree = map_get(&s->freed, ref->worktree);
	if (r->is_removable && ref->worktree && !r->worktree)
		remnant_keep(r, str_format(s->arena, "it is checked out in %s", ref->worktree));
	return true;
}

/* For once trunk's history has been read. */
static const char *last_landed_run(struct survey *s, const struct task_summary *t)
{
	if (!s->last_landed.arena) {
		s->last_landed.arena = s->arena;
		vec_each (run, &s->inv->runs)
			if (run->task && map_get(&s->landed->runs, run->id))
				map_put(&s->last_landed, run->task, (void *)run->id);
	}
	return map_get(&s->last_landed, t->id);
}

/* Work that was refused never reached the task's branch, so no later run can have built on it. */
static bool judge_unlanded_run(struct survey *s, struct remnant *r, const char *run)
{
	const char *last = last_landed_run(s, r->task);
	struct doc outcome = record_read(s->inv->ws, run, "outcome.md");

	if (doc_get(&outcome, "refusal"))
		return remnant_keep(
			r, str_format(s->arena,
				      "its change was refused; see `dacli handoff show %s`", run));
	return last && strcmp(run, last) < 0 && doc_get(&outcome, "saved")
		       ? remnant_release(r, "a later run of its task has landed")
		       : remnant_keep(r, verdict_of_trunk(s, false));
}

/* A run whose record was pruned has no task; its ref can still go, once trunk has its work. */
static bool judge_ref(struct survey *s, struct remnant *r, struct err *e)
{
	const char *run = str_after(r->name, RUN_REFS "/");
	bool has = false;

	r->task = map_get(&s->task_of_run, run);

	const char *hold = r->task ? inventory_task_holds(s->inv, r->task) : NULL;
	if (hold || (run && lease_of_run(&s->inv->leases, run)))
		return remnant_keep(r, str_or(hold, "its run has not ended"));
	if (!landed_knows(s->landed, r->state, &has, e))
		return false;
	if (!has && run && r->task)
		return judge_unlanded_run(s, r, run);
	return (has ? remnant_release : remnant_keep)(r, verdict_of_trunk(s, has));
}

static void read_pulls(struct survey *s, const ref_list *refs)
{
	strv branches = {0};

	s->by_pull_request = str_equal(project_landing(s->inv->project).mode, "pr");
	vec_each (ref, refs)
		if (str_after(ref_branch_name(ref), TASK_BRANCHES))
			strv_push(s->arena, &branches, ref_branch_name(ref));
	if (s->by_pull_request)
		s->pulls = inventory_read_pulls(s->inv, &branches);
}

bool inventory_add_git(struct inventory *inv, struct err *e)
{
	struct arena *a = inv->ws->arena;
	ref_list refs;
	struct landed landed = {inv->ws, &inv->repo, &inv->trunk, &refs};
	struct survey s = {inv, a, &landed, .branches = {a}, .freed = {a}};

	if (!refs_read(&inv->repo, ARGV("refs/heads", OWN_REFS), &refs, e) ||
	    !index_tasks(&s, &refs, e))
		return false;
	vec_each (ref, &refs)
		if (ref_branch_name(ref))
			map_put(&s.branches, ref_branch_name(ref), ref);
	read_pulls(&s, &refs);
	if (!add_worktrees(&s, e))
		return false;
	/* Branches first: one that was squashed speaks for a run's ref at the same commit. */
	vec_each (ref, &refs) {
		struct remnant r = {REMNANT_BRANCH, ref_branch_name(ref), ref->commit};

		if (!r.name)
			continue;
		if (!judge_branch(&s, &r, ref, e))
			return false;
		vec_push(a, &inv->remnants, r);
	}
	vec_each (ref, &refs) {
		struct remnant r = {REMNANT_REF, ref->name, ref->commit};

		if (ref_branch_name(ref) || inv->only_tasks)
			continue;
		if (!judge_ref(&s, &r, e))
			return false;
		vec_push(a, &inv->remnants, r);
	}
	return true;
}
