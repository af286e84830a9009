#include "flow/work.h"

#include "base/fs.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/text.h"
#include "flow/backlog.h"
#include "flow/stage.h"
#include "plan/claims.h"
#include "plan/projects.h"
#include "plan/setup.h"
#include "plan/task_create.h"
#include "run/review.h"
#include "store/task_finder.h"

struct tally {
	struct datum *jobs;
	size_t taken, short_of_goal;
	bool any_failed; /* as opposed to waiting for the user */
	bool halted;
	struct err error;	    /* of the last job that was stopped by one */
	size_t errors_without_work; /* those with nothing to show but the error */
};

static bool reached_goal(const struct job *job)
{
	switch (job->ending) {
	case JOB_LANDED:
	case JOB_ACCEPTED:
	case JOB_ALREADY_DONE:
	case JOB_PLANNED:
		return true;
	case JOB_VERIFIED:
		return !job->options->supervised;
	default:
		return false;
	}
}

static void count(struct tally *tally, const struct job *job)
{
	enum job_ending ending = job->ending;

	job_describe(job, push_object(tally->jobs));
	tally->taken++;
	tally->short_of_goal += !reached_goal(job);
	tally->any_failed |= ending == JOB_FAILED || ending == JOB_PROVIDER_FAILED;
	tally->halted = ending == JOB_PROVIDER_FAILED || interrupt_requested();
}

static void run_loaded(struct job *job, bool loaded, struct tally *tally)
{
	if (!loaded || !job_run(job, &tally->error)) {
		job->ending = JOB_STOPPED;
		job->reason = tally->error.text;
		tally->errors_without_work += !job->taken || !job->has_branch;
		tally->any_failed |= tally->error.kind != ERR_REFUSED;
	}
	count(tally, job);
}

/* In memory of its own, so that a long backlog takes no more than one task does. */
static void run_task(const struct runner *shared, const struct job_options *options,
		     const struct task_file *file, bool locked, struct tally *tally)
{
	auto_arena struct arena arena = {0};
	struct workspace ws = *shared->ws;
	struct runner runner = *shared;
	struct job job = {&runner, options, locked, .task = {*file, .doc = doc_new(&arena)}};

	ws.arena = runner.repo.arena = &arena;
	runner.ws = &ws;
	runner.slot.ws = &ws;
	runner.slot.checkout.repo = &runner.repo;
	run_loaded(&job,
		   task_load(&ws, file, &job.task, &tally->error) &&
			   project_load(&ws, file->project, &job.project, &tally->error),
		   tally);
}

static const char *shortfall(const struct job_options *options)
{
	if (options->supervised)
		return "not done";
	return options->no_land ? "not verified" : "not landed";
}

static bool conclude(const struct tally *tally, const struct job_options *options, struct err *e)
{
	if (!tally->short_of_goal && !tally->halted)
		return true;
	if (interrupt_requested())
		return err_set(e, ERR_INTERRUPTED, "interrupted; the work so far is kept");
	if (tally->taken == 1 && tally->errors_without_work) {
		datum_clear(tally->jobs); /* it would only repeat the error */
		*e = tally->error;
		return false;
	}
	return err_set(e, tally->any_failed ? ERR_FAILED : ERR_REFUSED, "%zu of %zu task%s %s%s",
		       tally->short_of_goal, tally->taken, tally->taken == 1 ? "" : "s",
		       shortfall(options),
		       tally->halted ? "; stopped, because the agent's provider is failing" : "");
}

static bool take_slot(struct runner *runner, struct err *e)
{
	return runner->ws->dry_run || runner_take_slot(runner, e);
}

/* Asking for the same thing again resumes it. t->id is NULL if there is nothing to resume. */
static bool find_unfinished(const struct workspace *ws, const char *project, const char *title,
			    struct task *t, struct err *e)
{
	task_summary_list unfinished;

	*t = (struct task){0};
	if (!task_summaries(ws, project, TASK_UNFINISHED, &unfinished, e))
		return false;
	vec_each (summary, &unfinished)
		if (str_equal(summary->title, title))
			return task_load(ws, &summary->file, t, e);
	return true;
}

/* All that could refuse is tried before the first write, so a refusal leaves nothing behind. */
static bool vet_title(struct runner *runner, const struct work_request *request, struct job *job,
		      struct err *e)
{
	const struct launch_options *options = &request->options.launch;
	struct workspace *ws = runner->ws;
	struct branch trunk;
	strv slugs;
	strv claims;

	if (!project_slugs(ws, &slugs, e) ||
	    (slugs.len && !project_choose(ws, request->project, &job->project, e)))
		return false;
	return runner_find_trunk(runner, slugs.len ? &job->project : NULL, &trunk, e) &&
	       claims_normalize(ws->arena, &options->claims, &claims, e) &&
	       (!slugs.len ||
		(project_allows_engine(&job->project, request->options.no_land, e) &&
		 find_unfinished(ws, job->project.slug, request->title, &job->task, e))) &&
	       (job->task.id || launch_resolve(ws, runner->caller, options, &job->launch, e));
}

static bool file_title(struct runner *runner, const struct work_request *request, struct job *job,
		       struct err *e)
{
	const struct setup setup = {
		.hiding = HIDE_IN_EXCLUDE, .git_dir = runner->repo.git_dir, .exists_ok = true};
	const struct project_draft project = {
		.title = str_or(request->project,
				text_inert(runner->ws->arena, str_of(path_base(runner->ws->root)),
					   TEXT_ONE_LINE)),
		.exists_ok = true};
	const struct task_draft draft = {
		.title = request->title,
		.verify = request->options.verify,
		.criteria = request->options.criteria,
		.claims = request->options.launch.claims,
		.allow_near_duplicate = true,
	};
	struct workspace *ws = runner->ws;

	return (ws->exists || workspace_create(ws, &setup, e)) &&
	       (job->project.slug ||
		project_create(ws, runner->caller, &project, &job->project, e)) &&
	       (job->task.id ||
		task_create(ws, runner->caller, job->project.slug, &draft, &job->task, e));
}

static bool work_on_title(struct runner *runner, const struct work_request *request,
			  struct tally *tally, struct err *e)
{
	struct job job = {runner, &request->options};

	if (!vet_title(runner, request, &job, e) || !file_title(runner, request, &job, e) ||
	    !take_slot(runner, e))
		return false;
	run_loaded(&job, true, tally);
	return true;
}

static bool work_on_refs(struct runner *runner, const struct work_request *request,
			 struct tally *tally, struct err *e)
{
	VEC(const struct task_file *) files = {0};
	struct task_finder finder = task_finder_for(runner->ws);

	vec_each (ref, &request->task_refs) {
		const struct task_file *file = NULL;

		if (!task_finder_find(&finder, *ref, request->project, &file, e))
			return false;
		vec_push(runner->ws->arena, &files, file);
	}
	if (!take_slot(runner, e))
		return false;
	for (size_t i = 0; i < files.len && !tally->halted; i++)
		run_task(runner, &request->options, files.items[i], false, tally);
	return true;
}

static bool work_on_backlog(struct runner *runner, const struct work_request *request,
			    struct tally *tally, struct err *e)
{
	struct backlog backlog = {runner, request->project, .lands = !request->options.no_land};
	const struct task_file *next = NULL;
	struct project project;

	if ((request->project && !project_load(runner->ws, request->project, &project, e)) ||
	    !backlog_open(&backlog, e) || !take_slot(runner, e))
		return false;
	while (!tally->halted) {
		auto_close int lock = -1;

		if (!backlog_next(&backlog, &next, &lock, e))
			return false;
		if (!next)
			break;
		run_task(runner, &request->options, next, true, tally);
	}
	if (backlog.not_ready && !tally->halted)
		report_step(runner->ws->report,
			    "%zu more not ready; see `dacli task list --status open`",
			    backlog.not_ready);
	return true;
}

/* A workspace above this repository belongs to another one, where this work must not go. */
static bool find_own_workspace(struct runner *runner, const struct work_request *request,
			       struct err *e)
{
	struct workspace *ws = runner->ws;

	if (ws->inner_repo && !workspace_open_at(ws, ws->inner_repo, e))
		return false;
	return ws->exists || request->title ||
	       err_set(e, ERR_NOT_FOUND,
		       "there is no backlog here yet; run `dacli work \"<what to do>\"`");
}

bool work(struct runner *runner, const struct work_request *request, struct datum *jobs,
	  struct err *e)
{
	struct tally tally = {jobs};
	bool ran;

	if (!find_own_workspace(runner, request, e) ||
	    !runner_open(runner, request->options.launch.cooperative, e))
		return false;
	if (request->title)
		ran = work_on_title(runner, request, &tally, e);
	else if (request->task_refs.len)
		ran = work_on_refs(runner, request, &tally, e);
	else
		ran = work_on_backlog(runner, request, &tally, e);
	return ran && conclude(&tally, &request->options, e);
}

static bool has_every_box_ticked(const struct task *t, struct err *e)
{
	checkbox_list criteria = task_criteria(t);

	return criteria_ticked(&criteria) == criteria.len ||
	       err_set(e, ERR_FAILED,
		       "%s is done with %zu of its %zu criteria ticked; see `dacli task reopen`",
		       t->file.name, criteria_ticked(&criteria), criteria.len);
}

bool supervise(struct runner *runner, const struct task *t, struct job_options *options,
	       struct datum *jobs, struct err *e)
{
	struct job job = {runner, options, .task = *t};
	struct tally tally = {jobs};

	if (!project_load(runner->ws, t->file.project, &job.project, e) ||
	    !launch_resolve(runner->ws, runner->caller, &options->launch, &job.launch, e) ||
	    !runner_open(runner, options->launch.cooperative, e) ||
	    !review_vet(&job.launch, runner->unconfined, e) || !take_slot(runner, e))
		return false;
	options->named = options->supervised = true;
	options->no_land = options->launch.pr || project_lands_by_pr(&job.project);
	run_loaded(&job, true, &tally);
	return conclude(&tally, options, e) &&
	       (job.ending == JOB_PLANNED || has_every_box_ticked(&job.task, e));
}

static bool record_approval(const struct runner *runner, struct task *t, struct err *e)
{
	struct branch branch = {0};
	auto_txn struct txn txn = {0};

	if (!task_branch_name(runner->ws, t, &branch.name, e) ||
	    !task_begin(runner->ws, &txn, t, e) ||
	    !branches_read(&runner->repo, BRANCHES(&branch), e))
		return false;
	if (!actor_may_change(runner->caller, task_owner(t)))
		return err_set(e, ERR_REFUSED, "only %s, the owner of %s, can approve it",
			       str_or(task_owner(t), "a writer"), t->file.name);
	/* Given already, by a command that was then cut short. */
	if (t->file.status != TASK_DONE && branch.commit &&
	    str_equal(branch.commit, doc_get(&t->doc, APPROVED_KEY)))
		return true;
	if (stage_of(t) != STAGE_HELD || t->file.status == TASK_DONE)
		return err_set(e, ERR_REFUSED,
			       "%s is not waiting for approval; see `dacli task show %s`",
			       t->file.name, task_ref(t));
	if (!branch.commit || !str_equal(branch.commit, doc_get(&t->doc, HELD_KEY)))
		return err_set(e, ERR_REFUSED,
			       "%s has changed since it was held; run `dacli work --task %s` first",
			       branch.name, task_ref(t));
	doc_set(&t->doc, APPROVED_KEY, branch.commit);
	task_log(t, "approved by %s at %s", runner->caller->id,
		 git_short(runner->ws->arena, branch.commit));
	task_save(&txn, t);
	return txn_commit(&txn, e);
}

bool approve(struct runner *runner, struct task *t, const struct job_options *options,
	     struct datum *jobs, struct err *e)
{
	struct tally tally = {jobs};

	if (!runner_open(runner, options->launch.cooperative, e) ||
	    !record_approval(runner, t, e) || !take_slot(runner, e))
		return false;
	run_task(runner, options, &t->file, false, &tally);
	return conclude(&tally, options, e);
}
