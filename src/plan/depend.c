#include "plan/depend.h"

#include "plan/edge.h"
#include "plan/graph.h"
#include "plan/task_work.h"

struct edge {
	const struct task_file *on;
	enum edge_type type;
};

const char *depend_ref(struct arena *a, const char *spelling)
{
	enum edge_type type;
	struct err mistyped;
	const char *ref;

	return edge_parse(a, spelling, &ref, &type, &mistyped) ? ref : spelling;
}

static bool resolve(struct task_finder *finder, const char *project, const char *spelling,
		    struct edge *edge, struct err *e)
{
	const char *ref;

	if (!edge_parse(finder->ws->arena, spelling, &ref, &edge->type, e))
		return false;
	return task_finder_find(finder, ref, project, &edge->on, e) || err_wrap(e, "dependency");
}

static const char *spelt(struct arena *a, const char *ref, enum edge_type type)
{
	return type == EDGE_FS ? ref : str_format(a, "%s:%s", ref, edge_type_names[type]);
}

static bool canonical_of(struct task_finder *finder, const char *project, const char *spelling,
			 const char **canonical, struct err *e)
{
	struct edge edge;
	struct task *on;

	if (!resolve(finder, project, spelling, &edge, e) ||
	    !task_finder_load(finder, edge.on, &on, e))
		return false;
	*canonical = spelt(finder->ws->arena, on->id, edge.type);
	return true;
}

bool depend_canonical(struct task_finder *finder, const char *project, const strv *spellings,
		      strv *canonical, struct err *e)
{
	*canonical = (strv){0};
	vec_each (spelling, spellings) {
		const char *edge;

		if (!canonical_of(finder, project, *spelling, &edge, e))
			return false;
		strv_push(finder->ws->arena, canonical, edge);
	}
	*canonical = strv_distinct(finder->ws->arena, canonical);
	return true;
}

/* One that leads nowhere keeps its spelling, so that it is not lost and can still be removed. */
static strv stored_edges(struct task_finder *finder, const struct task *t)
{
	strv edges = doc_list(&t->doc, "depends_on");
	struct err dangling;

	vec_each (edge, &edges)
		canonical_of(finder, t->file.project, *edge, edge, &dangling);
	return edges;
}

strv depend_names(const struct workspace *ws, const struct task *t)
{
	struct task_finder finder = task_finder_for(ws);
	strv names = doc_list(&t->doc, "depends_on");

	vec_each (name, &names) {
		struct err dangling;
		struct edge edge;

		if (resolve(&finder, t->file.project, *name, &edge, &dangling))
			*name = spelt(ws->arena,
				      str_equal(edge.on->project, t->file.project)
					      ? edge.on->name
					      : task_full_name(ws->arena, edge.on),
				      edge.type);
	}
	return names;
}

bool depend_select(struct task_finder *finder, const struct task *t, const strv *spellings,
		   strv *selected, struct err *e)
{
	struct arena *a = finder->ws->arena;
	strv edges = stored_edges(finder, t);

	*selected = (strv){0};
	vec_each (spelling, spellings) {
		const char *wanted = *spelling;
		bool resolves = canonical_of(finder, t->file.project, *spelling, &wanted, e);
		bool any_type = !strchr(*spelling, ':');
		bool found = false;

		vec_each (edge, &edges) {
			if (str_equal(any_type ? depend_ref(a, *edge) : *edge, wanted)) {
				strv_push_unique(a, selected, *edge);
				found = true;
			}
		}
		if (!found && !resolves)
			return false;
		if (!found)
			report_warning(finder->ws->report, "%s does not depend on %s", t->file.name,
				       *spelling);
	}
	return true;
}

/* Walks without recursion: chains can be as long as the backlog. */
static bool reaches(struct task_finder *finder, const char *project, const strv *spellings,
		    const struct task *target)
{
	struct arena *a = finder->ws->arena;
	struct map seen = {a};
	VEC(struct step {
		const char *project;
		strv spellings;
	}) pending = {0};
	struct err unknown;

	vec_push(a, &pending, {project, *spellings});
	while (pending.len) {
		struct step step = pending.items[--pending.len];

		vec_each (spelling, &step.spellings) {
			struct edge edge;
			struct task *on;

			if (!resolve(finder, step.project, *spelling, &edge, &unknown) ||
			    !task_finder_load(finder, edge.on, &on, &unknown) ||
			    map_get(&seen, on->id))
				continue;
			if (str_equal(on->id, target->id))
				return true;
			map_put(&seen, on->id, on);
			vec_push(a, &pending, {on->file.project, doc_list(&on->doc, "depends_on")});
		}
	}
	return false;
}

bool depend_would_cycle(struct task_finder *finder, const struct task *t, const char *spelling)
{
	strv spellings = {0};

	strv_push(finder->ws->arena, &spellings, spelling);
	return reaches(finder, t->file.project, &spellings, t);
}

bool depend_edit(struct task_finder *finder, struct task *t, const strv *add, const strv *remove,
		 struct err *e)
{
	struct arena *a = finder->ws->arena;
	const char *project = t->file.project;
	strv current = stored_edges(finder, t);
	strv added;
	strv removed;
	strv edited = {0};

	if (!depend_canonical(finder, project, add, &added, e) ||
	    !depend_select(finder, t, remove, &removed, e))
		return false;
	if (reaches(finder, project, &added, t))
		return err_set(e, ERR_REFUSED,
			       "%s would depend on itself; remove an edge of the cycle first",
			       t->file.name);
	vec_each (edge, &current)
		if (!strv_has(&removed, *edge))
			strv_push(a, &edited, *edge);
	strv_extend(a, &edited, added.items);
	doc_set_list(&t->doc, "depends_on", strv_distinct(a, &edited).items);
	return true;
}

blocker_list depend_blockers(struct task_finder *finder, const struct task *t)
{
	struct arena *a = finder->ws->arena;
	strv spellings = doc_list(&t->doc, "depends_on");
	blocker_list blockers = {0};

	vec_each (spelling, &spellings) {
		struct edge edge;
		struct err unknown;

		if (!resolve(finder, t->file.project, *spelling, &edge, &unknown))
			vec_push(a, &blockers, {*spelling, NULL, str_dup(a, str_of(unknown.text))});
		else if (edge_hinders(edge.type, edge.on))
			vec_push(a, &blockers, {*spelling, edge.on});
	}
	return blockers;
}

bool depend_is_met(struct task_finder *finder, const struct task *t)
{
	blocker_list blockers = depend_blockers(finder, t);

	vec_each (blocker, &blockers)
		if (blocker->problem)
			report_warning(finder->ws->report, "%s waits: %s", t->file.name,
				       blocker->problem);
	return !blockers.len;
}

bool depend_require_landed(struct task_finder *finder, const struct repo *repo,
			   const struct task *t, struct err *e)
{
	const struct workspace *ws = finder->ws;
	strv spellings = doc_list(&t->doc, "depends_on");
	strv branches = {0};

	/* One call serves them all, since a branch is usually gone once it has landed. */
	if (spellings.len && !branches_of_tasks(repo, &branches, e))
		return false;
	vec_each (spelling, &spellings) {
		struct branch branch;
		bool unlanded = false;
		struct edge edge;
		struct task *on;

		if (!resolve(finder, t->file.project, *spelling, &edge, e) ||
		    !edge_hinders(edge.type, &(struct task_file){.status = TASK_ACTIVE}))
			continue;
		if (!task_finder_load(finder, edge.on, &on, e) ||
		    !task_branch_name(ws, on, &branch.name, e) ||
		    (strv_has_sorted(&branches, branch.name) &&
		     !task_branch_read(ws, on, &branch, &unlanded, e)))
			return false;
		if (unlanded)
			return err_set(e, ERR_REFUSED,
				       "%s depends on %s, which is done but has not landed; run "
				       "`dacli merge --task %s` first",
				       t->file.name, on->file.name, task_ref(on));
	}
	return true;
}
