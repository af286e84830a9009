/* Where tasks in review and their pull requests disagree. */
#include "cleanup/reconcile.h"
#include "github/checks.h"
#include "plan/task_work.h"

static struct mismatch compare(struct arena *a, const struct task *t, const struct pull *pull)
{
	const char *ref = task_ref(t);
	const char *open_anew = str_format(a, "dacli pr --task %s", ref);
	const char *work = str_format(a, "dacli work --task %s", ref);
	const char *land = str_format(a, "dacli pr land --task %s", ref);

	if (!pull)
		return (struct mismatch){"closed-pull-request", SEVERITY_MAJOR, ref,
					 "it is in review, but has no pull request", open_anew};
	if (pull->state != PULL_OPEN) {
		bool is_merged = pull->state == PULL_MERGED;

		return (struct mismatch){
			is_merged ? "merged-but-open" : "closed-pull-request", SEVERITY_MAJOR, ref,
			str_format(a, "it is in review, but pull request #%d is %s", pull->number,
				   pull_state_names[pull->state]),
			is_merged ? land : open_anew};
	}

	const struct pull_standing standing = pull_judge(a, pull, &(required_list){0});
	if (pull_needs_mending(&standing))
		return (struct mismatch){"failing-pull-request", SEVERITY_MAJOR, ref,
					 standing.summary, work};
	return (struct mismatch){"open-pull-request", SEVERITY_INFO, ref, standing.summary, land};
}

bool mismatches_add_pulls(struct reconciliation *r, struct err *e)
{
	struct inventory *inv = &r->inventory;
	struct arena *a = inv->ws->arena;
	strv branches = {0};

	vec_each (t, &r->in_review) {
		const char *branch;

		if (!task_branch_name(inv->ws, t, &branch, e))
			return false;
		strv_push(a, &branches, branch);
	}

	const struct map *pulls = inventory_read_pulls(inv, &branches);
	for (size_t i = 0; pulls && i < branches.len; i++)
		vec_push(a, &r->mismatches,
			 compare(a, &r->in_review.items[i], map_get(pulls, branches.items[i])));
	if (inv->github_trouble)
		strv_push(a, &r->unreadable, inv->github_trouble);
	return true;
}
