/* Which tasks a delivery is about. */
#include "base/path.h"
#include "flow/delivery.h"
#include "plan/aggregate.h"
#include "plan/edge.h"
#include "plan/graph.h"
#include "plan/proposal.h"
#include "store/event_query.h"

struct choosing {
	struct task_finder finder;
	const char *project;
	struct map chosen;
	task_list *tasks;
};

static void choose(struct choosing *c, const struct task *t)
{
	if (!map_get(&c->chosen, t->id))
		vec_push(c->chosen.arena, c->tasks, *t);
	map_put(&c->chosen, t->id, c);
}

static bool choose_named(struct choosing *c, const strv *refs, struct err *e)
{
	vec_each (ref, refs) {
		const struct task_file *file;
		struct task *t;

		if (!task_finder_find(&c->finder, *ref, c->project, &file, e) ||
		    !task_finder_load(&c->finder, file, &t, e))
			return false;
		choose(c, t);
	}
	return true;
}

static bool choose_proposed(struct choosing *c, struct err *e)
{
	event_list pending;

	if (!events_find(c->finder.ws, &(struct event_filter){.pending = true}, &pending, e))
		return false;
	vec_each (event, &pending) {
		const struct task *t = proposal_asks_to_close(event)
					       ? task_finder_get(&c->finder, event->about)
					       : NULL;

		if (t && t->file.status != TASK_DONE && !task_is_milestone(t) &&
		    (!c->project || str_equal(c->project, t->file.project)))
			choose(c, t);
	}
	return true;
}

/* Few of the done tasks still have a branch, so only those are read. */
static bool choose_done(struct choosing *c, bool only_accepted, struct err *e)
{
	const struct workspace *ws = c->finder.ws;
	task_summary_list done;
	struct map numbers = {ws->arena};
	struct repo repo;
	strv names;

	if (!repo_open(ws->arena, ws->root, &repo, e) || !branches_of_tasks(&repo, &names, e) ||
	    !task_summaries(ws, c->project, TASK_IN(TASK_DONE), &done, e))
		return false;
	vec_each (name, &names) {
		struct task_file file;

		if (task_file_parse(path_base(*name), &file))
			map_put(&numbers, str_format(ws->arena, "%d", file.seq), c);
	}
	vec_each (summary, &done) {
		const char *branch;
		struct task t;

		if (!map_get(&numbers, str_format(ws->arena, "%d", summary->file.seq)))
			continue;
		if (!task_load(ws, &summary->file, &t, e) || !task_branch_name(ws, &t, &branch, e))
			return false;
		if (strv_has_sorted(&names, branch) && !task_is_milestone(&t) &&
		    (!only_accepted || doc_get(&t.doc, ACCEPTED_KEY)))
			choose(c, &t);
	}
	return true;
}

static void add_needs(struct task_finder *finder, const struct task *t, const char *key,
		      struct map *seen, need_list *needs)
{
	strv spellings = doc_list(&t->doc, key);

	vec_each (spelling, &spellings) {
		const struct task_file *file;
		enum edge_type type;
		struct err unknown;
		const char *ref;
		struct task *on;

		if (!edge_parse(seen->arena, *spelling, &ref, &type, &unknown) || type == EDGE_SS ||
		    !task_finder_find(finder, ref, t->file.project, &file, &unknown) ||
		    !task_finder_load(finder, file, &on, &unknown))
			continue;
		if (!(*map_counter(seen, task_full_name(seen->arena, file)))++)
			vec_push(seen->arena, needs, on);
	}
}

need_list delivery_needs(struct task_finder *finder, const struct task *t)
{
	struct map seen = {finder->ws->arena};
	need_list needs = {0};

	add_needs(finder, t, "depends_on", &seen, &needs);
	for (size_t i = 0; i < needs.len; i++)
		if (task_is_milestone(needs.items[i]))
			add_needs(finder, needs.items[i], CHILDREN_KEY, &seen, &needs);
	return needs;
}

/* Taking it out of `unplaced` first is what ends a cycle. */
static void place(struct choosing *c, struct map *unplaced, const struct task_file *file)
{
	const char *name = task_full_name(unplaced->arena, file);
	const struct task *t = map_get(unplaced, name);

	if (!t)
		return;
	map_put(unplaced, name, NULL);

	need_list needs = delivery_needs(&c->finder, t);
	vec_each (need, &needs)
		place(c, unplaced, &(*need)->file);
	vec_push(unplaced->arena, c->tasks, *t);
}

static void put_needs_first(struct choosing *c)
{
	struct map unplaced = {c->chosen.arena};
	task_list found = *c->tasks;

	vec_each (t, &found)
		map_put(&unplaced, task_full_name(unplaced.arena, &t->file), t);
	*c->tasks = (task_list){0};
	vec_each (t, &found)
		place(c, &unplaced, &t->file);
}

bool delivery_choose(const struct workspace *ws, const strv *refs, const char *project,
		     unsigned choice, task_list *tasks, struct err *e)
{
	struct choosing c = {task_finder_for(ws), project, {ws->arena}, tasks};

	*tasks = (task_list){0};
	if (refs && refs->len)
		return choose_named(&c, refs, e);
	if ((choice & (CHOOSE_DONE | CHOOSE_ACCEPTED) &&
	     !choose_done(&c, !(choice & CHOOSE_DONE), e)) ||
	    (choice & CHOOSE_PROPOSED && !choose_proposed(&c, e)))
		return false;
	put_needs_first(&c);
	return true;
}
