/* Holding a task back while one that it depends on has not landed. */
#include "flow/parcel.h"
#include "plan/graph.h"

struct survey {
	struct task_finder finder;
	struct map batch; /* from full names to parcels */
	strv branches;	  /* of all tasks; only for a batch that nobody named */
};

static bool would_land(const struct parcel *p)
{
	return p->outcome == PARCEL_QUEUED || (p->outcome == PARCEL_PLANNED && !p->presence);
}

static bool wait_for(struct parcel *p, const struct task *need)
{
	return parcel_stop(p, PARCEL_WAITING, ERR_REFUSED, queue_wait_for(need).summary);
}

/* Such as one that fell short in an earlier call, and is no longer done. */
static bool heed_outsider(const struct survey *s, struct parcel *p, const struct task *need,
			  struct err *e)
{
	struct branch branch = {0};
	enum presence presence;

	if (!s->branches.len || !would_land(p))
		return true;
	if (!task_branch_name(p->runner->ws, need, &branch.name, e))
		return false;
	if (!strv_has_sorted(&s->branches, branch.name))
		return true;
	return branches_read(&p->runner->repo, BRANCHES(&branch), e) &&
	       (!branch.commit ||
		(presence_find(&p->runner->repo, &p->trunk, &branch, &presence, e) &&
		 (presence || wait_for(p, need))));
}

/* Of the batch only earlier ones count, which keeps the order asked for and leaves no cycle. */
static bool find_needs(struct survey *s, struct parcel *p, struct err *e)
{
	struct arena *a = s->batch.arena;
	need_list needs = delivery_needs(&s->finder, &p->task);

	vec_each (need, &needs) {
		const struct parcel *other = map_get(&s->batch, task_full_name(a, &(*need)->file));

		if (other && other < p)
			vec_push(a, &p->needs, other);
		if (!other && !heed_outsider(s, p, *need, e))
			return false;
	}
	return true;
}

bool parcels_find_needs(struct parcel *parcels, size_t count, struct err *e)
{
	if (!count || !parcels->how->lands)
		return true;

	const struct runner *runner = parcels->runner;
	struct survey s = {task_finder_for(runner->ws), {runner->ws->arena}};
	if (parcels->how->is_unnamed && !branches_of_tasks(&runner->repo, &s.branches, e))
		return false;
	for (struct parcel *p = parcels; p < parcels + count; p++)
		map_put(&s.batch, task_full_name(s.batch.arena, &p->task.file), p);
	for (struct parcel *p = parcels; p < parcels + count; p++)
		if (!find_needs(&s, p, e))
			return false;
	return true;
}

/* GitHub merges what it has queued in any order, or never. */
static bool holds_others_back(const struct parcel *need)
{
	return need->error || (need->outcome == PARCEL_IN_REVIEW && need->how->auto_merge);
}

void parcel_wait_for_failed_need(struct parcel *p)
{
	vec_each (need, &p->needs)
		if (holds_others_back(*need) && would_land(p))
			wait_for(p, &(*need)->task);
}
