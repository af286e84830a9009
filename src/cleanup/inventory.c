#include "cleanup/inventory.h"

#include "github/pulls.h"
#include "plan/projects.h"
#include "plan/task_work.h"

const char *const remnant_kind_names[] = {"worktree", "branch", "ref", "slot", "artifact", NULL};

bool remnant_keep(struct remnant *r, const char *reason)
{
	r->is_removable = false;
	r->reason = reason;
	return true;
}

bool remnant_release(struct remnant *r, const char *reason)
{
	r->is_removable = true;
	r->reason = reason;
	return true;
}

const char *summary_ref(struct arena *a, const struct task_summary *t)
{
	return task_file_ref(a, &t->file);
}

const char *inventory_task_holds(const struct inventory *inv, const struct task_summary *t)
{
	struct arena *a = inv->ws->arena;

	if (!str_equal(t->file.project, inv->project->slug))
		return str_format(a, "it belongs to the project %s", t->file.project);
	if (task_lease(&inv->leases, &(struct task){.id = t->id}) ||
	    task_id_is_locked(inv->ws, t->id))
		return "a run is on its task";
	if (t->file.status != TASK_DONE)
		return str_format(a, "its task is %s", task_status_names[t->file.status]);
	return NULL;
}

const struct map *inventory_read_pulls(struct inventory *inv, const strv *branches)
{
	struct map *pulls = arena_new(inv->ws->arena, struct map);
	auto_gh struct gh gh = {inv->ws};
	struct link link;
	struct err e;

	if (inv->github_trouble || !project_is_linked(inv->project))
		return NULL;
	if (link_of(inv->project, &link, &e) && pulls_find(&gh, &link, branches, pulls, &e))
		return pulls;
	inv->github_trouble = str_format(inv->ws->arena, "pull requests: %s", e.text);
	return NULL;
}

bool inventory_take(struct inventory *inv, struct err *e)
{
	struct workspace *ws = inv->ws;

	if (!worktrees_require_inside(ws, e) || !repo_open(ws->arena, ws->root, &inv->repo, e) ||
	    !trunk_find(&inv->repo, project_landing(inv->project).base, &inv->trunk, e) ||
	    !task_census(ws, &inv->tasks, e) || !leases_all(ws, &inv->leases, e) ||
	    (!inv->only_tasks && !run_summaries(ws, &inv->runs, e)))
		return false;
	inv->tasks_by_id = (struct map){ws->arena};
	vec_each (t, &inv->tasks)
		if (task_is_listed(ws, t))
			map_put(&inv->tasks_by_id, t->id, t);
	if (!inventory_add_git(inv, e) || (!inv->only_tasks && !inventory_add_slots(inv, e)))
		return false;
	vec_each (run, &inv->runs) {
		const struct task_summary *t = map_get(&inv->tasks_by_id, run->task);

		if (t && str_equal(t->file.project, inv->project->slug) &&
		    !inventory_add_artifacts(inv, run->id, t, e))
			return false;
	}
	return true;
}
