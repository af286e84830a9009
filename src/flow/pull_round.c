#include "flow/pull_round.h"

#include "base/fs.h"
#include "flow/stage.h"
#include "flow/task_pull.h"
#include "store/task_query.h"

static bool wake(struct workspace *ws, struct task *t, struct err *e)
{
	auto_txn struct txn txn = {0};

	if (!task_begin(ws, &txn, t, e))
		return false;
	stage_set(t, STAGE_CHECKING);
	task_save(&txn, t);
	return txn_commit(&txn, e);
}

static bool can_go_on(struct forge *forge, const struct pull *pull, bool merges, bool *can,
		      struct err *e)
{
	struct pull_standing standing;

	*can = pull->state != PULL_OPEN;
	if (*can)
		return true;
	if (!forge_judge(forge, pull, pull->head_commit, &standing, e))
		return false;
	*can = pull_needs_mending(&standing) ||
	       (merges && (standing.readiness == PULL_READY || standing.readiness == PULL_BEHIND));
	return true;
}

/* A merge is taken in here, so that its job need not ask GitHub again. */
static bool visit(struct forge *forge, struct task *t, const struct pull *pull, bool merges,
		  struct err *e)
{
	struct workspace *ws = forge->runner->ws;
	struct branch branch = {pull->head};
	auto_close int lock = -1;
	bool can;

	if (!can_go_on(forge, pull, merges, &can, e))
		return false;
	if (!can || !task_lock(ws, t, &lock, e))
		return !can || e->kind == ERR_REFUSED;
	if (!task_load(ws, &t->file, t, e))
		return false;
	if (stage_of(t) != STAGE_IN_REVIEW)
		return true;
	if (pull->state == PULL_MERGED &&
	    ((!forge->remote_trunk && !forge_follow(forge, e)) ||
	     !branches_read(&forge->runner->repo, BRANCHES(&branch), e) ||
	     !task_pull_take_in(forge, t, &branch, &pull, e)))
		return false;
	return wake(ws, t, e);
}

static bool visit_project(const struct runner *runner, const struct project *project, bool merges,
			  struct err *e)
{
	struct workspace *ws = runner->ws;
	task_list in_review = {0};
	strv branches = {0};
	struct forge forge;
	task_list active;
	struct map pulls;

	if (!task_load_all(ws, project->slug, TASK_IN(TASK_ACTIVE), &active, e))
		return false;
	vec_each (t, &active) {
		const char *branch;

		if (stage_of(t) != STAGE_IN_REVIEW ||
		    !actor_may_change(runner->caller, task_owner(t)))
			continue;
		if (!task_branch_name(ws, t, &branch, e))
			return false;
		vec_push(ws->arena, &in_review, *t);
		strv_push(ws->arena, &branches, branch);
	}
	if (!branches.len)
		return true;
	if (!forge_open(runner, project, &forge, e) ||
	    !forge_find_pulls(&forge, &branches, &pulls, e))
		return false;
	vec_each (t, &in_review) {
		const struct pull *pull = map_get(&pulls, branches.items[t - in_review.items]);

		if (pull && !visit(&forge, t, pull, merges, e))
			report_warning(ws->report, "%s stays in review: %s", t->file.name, e->text);
	}
	return true;
}

void pull_round(const struct runner *runner, const char *project, const struct job_options *options)
{
	const struct workspace *ws = runner->ws;
	project_list projects = {0};
	struct err e;

	if (ws->dry_run || options->no_land || options->lands_locally)
		return;
	if (!project_load_all(ws, &projects, &e))
		report_warning(ws->report, "%s", e.text);
	vec_each (p, &projects)
		if ((!project || str_equal(project, p->slug)) && project_is_linked(p) &&
		    !visit_project(runner, p, options->merges, &e))
			report_warning(ws->report, "the pull requests of %s are unknown: %s",
				       p->slug, e.text);
}
