#include "run/family.h"

#include "run/record.h"

strv family_ancestors(const struct workspace *ws, const char *run)
{
	strv ancestors = {0};

	while ((run = record_value(ws, run, "parent_run")) && !strv_has(&ancestors, run))
		strv_push(ws->arena, &ancestors, run);
	return ancestors;
}

bool family_may_reach(const struct workspace *ws, const struct actor *actor, const char *run)
{
	if (!actor->task_id)
		return true;

	strv ancestors = family_ancestors(ws, run);
	vec_each (ancestor, &ancestors)
		if (str_equal(record_value(ws, *ancestor, "child"), actor->id))
			return true;
	return false;
}

bool family_find(const struct workspace *ws, const struct actor *actor, const char *ref,
		 const char **run, struct err *e)
{
	bool found = record_find(ws, ref, run, e);

	/* One answer for both, so that an agent cannot learn which other runs exist. */
	if (actor->task_id && !(found && family_may_reach(ws, actor, *run)))
		return err_set(e, ERR_REFUSED,
			       "'%s' does not name one run that you spawned; see `dacli agents`",
			       ref);
	return found;
}

static int by_run(const void *x, const void *y)
{
	return strcmp(((const struct lease *)x)->run, ((const struct lease *)y)->run);
}

bool family_live(const struct workspace *ws, const struct actor *actor, lease_list *live,
		 struct err *e)
{
	lease_list all;

	*live = (lease_list){0};
	if (!leases_live(ws, &all, e))
		return false;
	vec_each (lease, &all)
		if (family_may_reach(ws, actor, lease->run))
			vec_push(ws->arena, live, *lease);
	vec_sort(live, by_run);
	return true;
}

bool family_find_live(const struct workspace *ws, const struct actor *actor, const char *ref,
		      const struct lease **lease, struct err *e)
{
	const char *run;
	lease_list live;

	if (!family_find(ws, actor, ref, &run, e) || !leases_live(ws, &live, e))
		return false;
	*lease = lease_of_run(&live, record_last_attempt(ws, run));
	return *lease ||
	       err_set(e, ERR_NOT_FOUND, "run %s has ended; see `dacli runs show %s`", run, run);
}
