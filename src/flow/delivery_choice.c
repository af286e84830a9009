/* Which tasks a delivery is about. */
#include "base/path.h"
#include "flow/delivery.h"
#include "plan/proposal.h"
#include "store/event_query.h"
#include "store/task_finder.h"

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

bool delivery_choose(const struct workspace *ws, const strv *refs, const char *project,
		     unsigned choice, task_list *tasks, struct err *e)
{
	struct choosing c = {task_finder_for(ws), project, {ws->arena}, tasks};

	*tasks = (task_list){0};
	if (refs && refs->len)
		return choose_named(&c, refs, e);
	return (!(choice & (CHOOSE_DONE | CHOOSE_ACCEPTED)) ||
		choose_done(&c, !(choice & CHOOSE_DONE), e)) &&
	       (!(choice & CHOOSE_PROPOSED) || choose_proposed(&c, e));
}
