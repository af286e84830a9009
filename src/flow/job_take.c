/* The gates on taking a task, and marking it taken. */
#include "flow/escalation.h"
#include "flow/forge.h"
#include "flow/job_ends.h"
#include "flow/reviewer.h"
#include "flow/terms.h"
#include "git/presence.h"
#include "plan/depend.h"
#include "plan/projects.h"
#include "plan/slice.h"
#include "run/keep.h"
#include "run/taint_gate.h"

bool job_resolve_launch(struct job *job, struct err *e)
{
	const struct runner *runner = job->runner;

	if (job->worker.token)
		return true;
	if (!job->launch.program &&
	    !launch_resolve(runner->ws, runner->caller, &job->options->launch, &job->launch, e))
		return false;
	job->worker = worker_new(&job->launch, &job->task);
	return !job->launch.role || role_may_take(job->launch.role, &job->project, &job->task, e);
}

bool project_lands_by_pr(const struct project *project)
{
	return str_equal(project_landing(project).mode, "pr");
}

bool task_lands_by_pr(const struct task *t, const struct project *project)
{
	return doc_get(&t->doc, LANDS_BY_KEY) || project_lands_by_pr(project);
}

bool project_allows_engine(const struct project *project, bool no_land, struct err *e)
{
	return no_land || !project_lands_by_pr(project) || project_is_linked(project) ||
	       err_set(e, ERR_REFUSED,
		       "project %s lands by pull request; run `dacli github link %s`, or add "
		       "--no-land to stop at the branch",
		       project->slug, project->slug);
}

static bool may_take(const struct job *job, struct err *e)
{
	const struct task *t = &job->task;
	const struct actor *caller = job->runner->caller;
	const char *owner = task_owner(t);
	struct task_finder finder = task_finder_for(job->runner->ws);

	if (!task_require_workable(t, e) || !slices_require_delivered(job->runner->ws, t, e))
		return false;
	if (!actor_may_change(caller, owner) &&
	    (t->file.status == TASK_ACTIVE || !actor_is_root(caller)))
		return err_set(e, ERR_REFUSED, "%s belongs to %s; change its owner first",
			       t->file.name, str_or(owner, "a writer"));
	if (!project_allows_engine(&job->project,
				   job->options->no_land || job->options->lands_locally, e))
		return false;
	if (!depend_is_met(&finder, t))
		return err_set(e, ERR_REFUSED,
			       "%s depends on a task that is not done; work on that one first",
			       t->file.name);
	return depend_require_landed(&finder, &job->runner->repo, t, e);
}

/* Work merged by hand needs only its checks. A reopened task's branch may be the old one. */
static bool find_merged(struct job *job, const struct branch *trunk, const struct branch *branch,
			bool *has_work, struct err *e)
{
	enum presence presence;
	bool ok = presence_find(&job->runner->repo, trunk, branch, &presence, e);

	job->merged_by_hand =
		stage_is_finished(stage_of(&job->task))
			? presence != PRESENCE_LACKING
			: presence == PRESENCE_LANDED && !doc_get(&job->task.doc, "generation");
	*has_work = job->merged_by_hand || presence == PRESENCE_LACKING;
	return ok;
}

/* Ahead of the launch's own gate, so that a dry run says so and no attempt is spent. */
static bool can_keep_work(const struct job *job, const struct branch *branch, struct err *e)
{
	const char *obstacle = keep_obstacle(&job->runner->repo, branch);

	return !obstacle || !job->options->max_turns || err_set(e, ERR_REFUSED, "%s", obstacle);
}

/* A reader closes a task by its word alone, so there must be something to say, and no change. */
static bool suits_reader(const struct job *job, struct err *e)
{
	const char *ref = task_ref(&job->task);

	if (job->has_branch)
		return err_set(e, ERR_REFUSED,
			       "%s has work that a reader cannot land; add --grant rw, or run "
			       "`dacli spawn --task %s --review`",
			       job->landing.branch, ref);
	return task_criteria(&job->task).len ||
	       err_set(e, ERR_REFUSED,
		       "%s has no acceptance criteria, so nothing could end it; add one with "
		       "`dacli task edit %s --accept <text>`",
		       job->task.file.name, ref);
}

/* Work that is already there costs nothing to judge, and may have had its review. */
static bool has_reviewer(const struct job *job, struct err *e)
{
	return (job->has_branch && !job->options->review) ||
	       reviewer_vet(job->runner, doc_get(&job->task.doc, REVIEWER_KEY),
			    &job->options->launch, e);
}

static bool can_be_won(const struct job *job, struct err *e)
{
	return !job_races(job->options) || job->standard.rules.checks.len ||
	       err_set(e, ERR_REFUSED,
		       "%s has no check, so no attempt could pass; run `dacli task edit %s "
		       "--verify '<test command>'`",
		       job->task.file.name, task_ref(&job->task));
}

/* Ahead of the launch's own gate, so that a refusal leaves the task as it was. */
static bool is_untainted(const struct job *job, struct err *e)
{
	auto_arena struct arena scratch = {0};
	const struct workspace ws = workspace_in(job->runner->ws, &scratch);
	struct lineage shown = {&ws};

	if (job->project_is_clean)
		lineage_add(&shown, (struct object){task_file_path(&scratch, &job->task.file),
						    &job->task.doc});
	else if (!taint_foresee(&ws, &job->launch, &job->task, &shown, e))
		return ws.dry_run && e->kind == ERR_NOT_FOUND; /* its project is only imagined */
	return taint_permits(&job->options->launch, &job->task, &shown, e);
}

bool job_take(struct job *job, bool *judge_first, struct err *e)
{
	const struct runner *runner = job->runner;
	struct workspace *ws = runner->ws;
	struct task *t = &job->task;
	struct branch trunk;
	struct branch branch = {0};
	bool has_work = false;
	auto_txn struct txn txn = {0};

	if (!task_branch_name(ws, t, &branch.name, e) ||
	    !trunk_find_with(&runner->repo, runner_trunk_name(runner, &job->project), &trunk,
			     &branch, e))
		return false;
	job->landing = (struct landing){runner, t, &job->standard, trunk.name, branch.name};
	job->has_branch = branch.commit != NULL;

	/* A dry run may be about a task that it has only imagined. */
	if (!txn_begin(ws, &txn, e) || (!ws->dry_run && !task_load(ws, &t->file, t, e)))
		return false;
	if (t->file.status == TASK_DONE) {
		job->ending = JOB_ALREADY_DONE;
		return true;
	}
	*judge_first = job->has_branch && stage_of(t) != STAGE_RUNNING;
	if (!may_take(job, e) ||
	    (*judge_first && !find_merged(job, &trunk, &branch, &has_work, e)) ||
	    (!*judge_first && job->options->max_turns &&
	     (!job_resolve_launch(job, e) || !is_untainted(job, e))) ||
	    !terms_settle(job, &txn, &trunk, &branch, e) ||
	    !(job_only_reads(job) ? suits_reader : has_reviewer)(job, e) || !can_be_won(job, e) ||
	    (!has_work && !can_keep_work(job, &branch, e)))
		return false;
	if (ws->dry_run) {
		job->ending = JOB_PLANNED;
		return true;
	}
	if (!escalation_withdraw(job, &txn, e))
		return false;
	/* Whoever names a task has decided that it is worth a fresh start. */
	job->turns = job->options->named ? 0 : turns_stored(t, NULL);
	turns_store(t, NULL, job->turns);
	t->file.status = TASK_ACTIVE;
	doc_set(&t->doc, "owner", runner->caller->id);
	if (job->forge || job->options->lands_locally)
		doc_set(&t->doc, LANDS_BY_KEY, job->forge ? "pr" : NULL);
	stage_set(t, *judge_first ? STAGE_CHECKING : STAGE_RUNNING);
	task_save(&txn, t);
	return txn_commit(&txn, e);
}
