#include "cleanup/landed.h"

#include "land/authors.h"
#include "plan/branch_name.h"
#include "plan/task_work.h"
#include "run/keep.h"

/* Of those that cleanup may ask about. Trunk cannot have had their work any earlier. */
static const struct ref *oldest_ref(const ref_list *refs)
{
	const struct ref *oldest = NULL;

	vec_each (ref, refs) {
		const char *branch = ref_branch_name(ref);

		if ((!branch || ref->worktree || str_after(branch, TASK_BRANCHES)) &&
		    (!oldest || ref->time < oldest->time))
			oldest = ref;
	}
	return oldest;
}

static bool read_history(struct landed *landed, struct err *e)
{
	struct arena *a = landed->ws->arena;
	authored_list history;
	strv tips = {0};

	if (landed->commits.arena)
		return true;
	strv_push(a, &tips, landed->trunk->commit);
	if (!authors_of_history(landed->ws, landed->repo, &tips, oldest_ref(landed->refs), &history,
				e))
		return false;
	landed->commits = landed->runs = (struct map){a};
	vec_each (commit, &history) {
		map_put(&landed->commits, commit->commit, landed);
		if (commit->run)
			map_put(&landed->runs, commit->run, landed);
	}
	vec_each (ref, landed->refs)
		if (map_get(&landed->runs, str_after(ref->name, RUN_REFS "/")))
			map_put(&landed->commits, ref->commit, landed);
	return true;
}

bool landed_knows(struct landed *landed, const char *commit, bool *has, struct err *e)
{
	if (!read_history(landed, e))
		return false;
	*has = map_get(&landed->commits, commit);
	return true;
}

bool landed_has_branch(struct landed *landed, const struct ref *branch, bool *has, struct err *e)
{
	if (!landed_knows(landed, branch->commit, has, e))
		return false;
	if (*has)
		return true;
	if (!trunk_has(landed->repo, landed->trunk,
		       &(struct branch){ref_branch_name(branch), branch->commit}, has, e))
		return false;
	if (*has)
		map_put(&landed->commits, branch->commit, landed);
	return true;
}
