#include "plan/depend.h"

#include "plan/edge.h"

struct edge {
	const struct task_file *on;
	const char *type;
};

static bool resolve(struct task_finder *finder, const char *project, const char *spelling,
		    struct edge *edge, struct err *e)
{
	enum edge_type type;
	const char *ref;

	if (!edge_parse(finder->ws->arena, spelling, &ref, &type, e))
		return false;
	edge->type = edge_type_names[type];
	return task_finder_find(finder, ref, project, &edge->on, e) || err_wrap(e, "dependency");
}

bool depend_canonical(struct task_finder *finder, const char *project, const strv *spellings,
		      strv *canonical, struct err *e)
{
	struct arena *a = finder->ws->arena;

	*canonical = (strv){0};
	vec_each (spelling, spellings) {
		struct edge edge;
		struct task *on;

		if (!resolve(finder, project, *spelling, &edge, e) ||
		    !task_finder_load(finder, edge.on, &on, e))
			return false;
		strv_push_unique(a, canonical,
				 edge.type == edge_type_names[EDGE_FS]
					 ? on->id
					 : str_format(a, "%s:%s", on->id, edge.type));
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

bool depend_edit(struct task_finder *finder, struct task *t, const strv *add, const strv *remove,
		 struct err *e)
{
	struct arena *a = finder->ws->arena;
	const char *project = t->file.project;
	strv stored = doc_list(&t->doc, "depends_on");
	strv current;
	strv added;
	strv removed;
	strv edited = {0};

	if (!depend_canonical(finder, project, &stored, &current, e) ||
	    !depend_canonical(finder, project, add, &added, e) ||
	    !depend_canonical(finder, project, remove, &removed, e))
		return false;
	if (reaches(finder, project, &added, t))
		return err_set(e, ERR_REFUSED, "%s would depend on itself", t->file.name);
	vec_each (edge, &current)
		if (!strv_has(&removed, *edge))
			strv_push(a, &edited, *edge);
	vec_each (edge, &added)
		strv_push_unique(a, &edited, *edge);
	doc_set_list(&t->doc, "depends_on", edited.items);
	return true;
}

bool depend_is_met(struct task_finder *finder, const struct task *t)
{
	strv spellings = doc_list(&t->doc, "depends_on");

	vec_each (spelling, &spellings) {
		struct edge edge;
		struct err unknown;

		if (!resolve(finder, t->file.project, *spelling, &edge, &unknown)) {
			report_warning(finder->ws->report, "%s waits: %s", t->file.name,
				       unknown.text);
			return false;
		}
		if (edge.on->status != TASK_DONE && !str_equal(edge.type, "SS"))
			return false;
	}
	return true;
}
