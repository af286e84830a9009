#include "base/text.h"
#include "cleanup/reconcile.h"
#include "doctor/checks.h"
#include "flow/stage.h"
#include "flow/standing.h"
#include "github/link.h"
#include "plan/task_work.h"
#include "store/event_query.h"

static void add(struct reconciliation *r, struct mismatch mismatch)
{
	vec_push(r->inventory.ws->arena, &r->mismatches, mismatch);
}

static void add_doctors_problems(struct reconciliation *r, const problem_list *problems)
{
	vec_each (problem, problems) {
		if (str_equal(problem->name, "unparseable-task"))
			strv_push(r->inventory.ws->arena, &r->unreadable, problem->detail);
		else
			add(r, (struct mismatch){problem->name, SEVERITY_MAJOR,
						 r->inventory.project->slug, problem->detail,
						 problem->is_fixable ? "dacli doctor --fix"
								     : "dacli doctor"});
	}
}

static bool compare_unfinished(struct reconciliation *r, const struct exam *exam,
			       const struct task_summary *summary, struct err *e)
{
	const struct inventory *inv = &r->inventory;
	struct arena *a = inv->ws->arena;
	const char *ref = summary_ref(a, summary);
	struct task t = {.id = summary->id};
	bool is_orphaned = exam_is_orphaned(exam, summary);
	const char *branch;

	if ((!is_orphaned && summary->file.status != TASK_ACTIVE) || task_lease(&inv->leases, &t) ||
	    task_is_locked(inv->ws, &t))
		return true;
	if (is_orphaned) {
		add(r,
		    (struct mismatch){
			    "orphaned-task", SEVERITY_MINOR, ref,
			    str_format(a, "its owner, %s, is not running", summary->owner),
			    str_format(
				    a,
				    "dacli task takeover %s --force --reason 'Its agent is gone'",
				    ref)});
		return true;
	}
	if (!task_load(inv->ws, &summary->file, &t, e) ||
	    !task_branch_name(inv->ws, &t, &branch, e))
		return false;
	if (stage_of(&t) == STAGE_IN_REVIEW && project_is_linked(inv->project))
		vec_push(a, &r->in_review, t);
	else if (stage_of(&t) != STAGE_NONE)
		add(r, (struct mismatch){
			       "stopped-work",
			       stage_resumes_unasked(stage_of(&t)) ? SEVERITY_MAJOR : SEVERITY_INFO,
			       ref,
			       str_format(a, "it is at the stage '%s', and nothing is running",
					  stage_name(stage_of(&t))),
			       standing_next(&t, inv->project, branch)});
	return true;
}

static bool compare_tasks(struct reconciliation *r, struct err *e)
{
	const struct workspace *ws = r->inventory.ws;
	problem_list problems = {0};
	struct exam exam = {ws, &problems};

	/* A project's tasks lie together. */
	vec_each (t, &r->inventory.tasks)
		if (str_equal(t->file.project, r->inventory.project->slug) && !exam.tasks.len++)
			exam.tasks.items = t;
	if (!leases_live(ws, &exam.live, e) || !check_task_files(&exam, e))
		return false;
	add_doctors_problems(r, &problems);
	vec_each (t, &exam.tasks)
		if (!t->facts.broken && !t->shadowed && t->file.status != TASK_DONE &&
		    !compare_unfinished(r, &exam, t, e))
			return false;
	return true;
}

static void compare_runs(struct reconciliation *r)
{
	const struct inventory *inv = &r->inventory;

	vec_each (lease, &inv->leases) {
		const struct task_summary *t = map_get(&inv->tasks_by_id, lease->task_id);

		if ((!t || str_equal(t->file.project, inv->project->slug)) &&
		    !run_is_live(inv->ws, lease->run))
			add(r, (struct mismatch){
				       "dead-run", SEVERITY_MAJOR, lease->run,
				       "its supervisor died, and its work is not saved yet",
				       str_format(inv->ws->arena, "dacli wait %s", lease->run)});
	}
}

static bool compare_events(struct reconciliation *r, struct err *e)
{
	struct workspace *ws = r->inventory.ws;
	strv broken;

	r->events = (struct event_review){ws, r->inventory.project->slug, .only_pending = true};
	if (!event_review_take(&r->events, e) || !events_broken(ws, &broken, e))
		return false;
	strv_extend(ws->arena, &r->unreadable, broken.items);
	vec_each (judged, &r->events.events)
		if (judged->fate == FATE_DISMISS)
			add(r,
			    (struct mismatch){"obsolete-event", SEVERITY_MINOR, judged->event->id,
					      str_format(ws->arena,
							 "this %s is pending, but its task is done",
							 judged->event->kind)});
	if (r->events.counts[FATE_KEEP])
		add(r, (struct mismatch){"pending-events", SEVERITY_INFO, r->events.project,
					 str_format(ws->arena, "%d to apply, answer or dismiss",
						    r->events.counts[FATE_KEEP]),
					 "dacli events pending"});
	return true;
}

static bool compare_branch(struct reconciliation *r, const struct remnant *branch, struct err *e)
{
	const struct inventory *inv = &r->inventory;
	struct arena *a = inv->ws->arena;
	bool is_unlanded = branch->misfit == MISFIT_UNLANDED;
	struct task t;

	if (branch->misfit == MISFIT_NO_TASK)
		add(r,
		    (struct mismatch){
			    "branch-without-task", SEVERITY_MINOR, branch->name, branch->reason,
			    str_format(a, "git log %s --",
				       text_shell_word(a, str_format(a, "%s..%s", inv->trunk.name,
								     branch->name)))});
	if (branch->misfit < MISFIT_UNLANDED)
		return true;
	if (!task_load(inv->ws, &branch->task->file, &t, e))
		return false;
	add(r,
	    (struct mismatch){is_unlanded				   ? "done-but-unlanded"
			      : branch->misfit == MISFIT_OPEN_PULL_REQUEST ? "open-pull-request"
									   : "unknown-pull-request",
			      is_unlanded ? SEVERITY_MAJOR : SEVERITY_INFO, branch->name,
			      str_format(a, "%s is done, but %s", task_ref(&t), branch->reason),
			      standing_next(&t, inv->project, branch->name)});
	return true;
}

static void compare_worktree(struct reconciliation *r, const struct remnant *w)
{
	struct arena *a = r->inventory.ws->arena;

	if (w->misfit == MISFIT_UNCOMMITTED)
		add(r, (struct mismatch){"done-but-uncommitted", SEVERITY_MAJOR, w->name, w->reason,
					 str_format(a, "dacli worktree remove --task %s",
						    summary_ref(a, w->task))});
	if (w->misfit == MISFIT_NO_TASK)
		add(r, (struct mismatch){"worktree-without-task", SEVERITY_MINOR, w->name,
					 w->reason, "dacli worktree prune"});
}

bool mismatches_find(struct reconciliation *r, struct err *e)
{
	struct inventory *inv = &r->inventory;

	inv->only_tasks = true;
	if (!inventory_take(inv, e))
		return false;
	compare_runs(r);
	if (!compare_tasks(r, e))
		return false;
	vec_each (remnant, &inv->remnants) {
		if (remnant->is_removable)
			add(r,
			    (struct mismatch){remnant->kind == REMNANT_BRANCH ? "leftover-branch"
									      : "leftover-worktree",
					      SEVERITY_MINOR, remnant->name, remnant->reason});
		else if (remnant->kind == REMNANT_WORKTREE)
			compare_worktree(r, remnant);
		else if (!compare_branch(r, remnant, e))
			return false;
	}
	return compare_events(r, e) && mismatches_add_pulls(r, e);
}
