#include "flow/work.h"

#include <sys/param.h>

#include "base/fs.h"
#include "flow/escalation.h"
#include "flow/pull_commands.h"
#include "flow/pull_round.h"
#include "flow/race.h"
#include "flow/reviewer.h"
#include "flow/scheduler.h"
#include "plan/claims.h"
#include "plan/projects.h"
#include "plan/setup.h"
#include "plan/task_create.h"
#include "run/review.h"
#include "store/task_query.h"

enum {
	MAX_PREVIEWED = 20 /* tasks of a backlog in a dry run, since each costs calls of git */
};

static bool take_slot(struct runner *runner, struct err *e)
{
	return runner->ws->dry_run || runner_take_slot(runner, e);
}

static void run_loaded(struct job *job, struct tally *tally)
{
	struct datum *described = push_object(tally->jobs);
	const struct job_score score = job_run_scored(job, described);

	tally_add(tally, &score, described);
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
		project_create_first(ws, runner->caller, request->project, &job->project, e)) &&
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
	run_loaded(&job, tally);
	return true;
}

static bool work_on_issue(struct runner *runner, const struct work_request *request,
			  struct tally *tally, struct err *e)
{
	struct job job = {runner, &request->options};

	if (!project_choose(runner->ws, request->project, &job.project, e) ||
	    !issue_take(runner, &job.project, request->issue, &request->consent, &job.task, e) ||
	    !take_slot(runner, e))
		return false;
	run_loaded(&job, tally);
	return true;
}

/* A dry run and a single task need no process of their own. */
static bool work_in_turn(const struct shift *shift, struct err *e)
{
	const struct backlog_look look = {shift->runner->ws->arena};
	strv clean_projects = {0};
	struct task t;
	int no_lock = -1;

	for (int taken = 0; backlog_next(shift->backlog, &look, &t, &no_lock, e); taken++) {
		if (!t.file.name)
			return true;
		if (taken == MAX_PREVIEWED && !shift->backlog->refs.len) {
			report_step(
				shift->runner->ws->report,
				"more are ready than the %d shown; see `dacli next --parallel 100`",
				MAX_PREVIEWED);
			return true;
		}

		struct job job = {shift->runner, shift->options,
				  .project_is_clean = !shift->backlog->refs.len &&
						      strv_has(&clean_projects, t.file.project)};
		tally_run(shift->tally, &job, &t.file);
		if (job.ending == JOB_PLANNED && job.launch.program)
			strv_push_unique(look.arena, &clean_projects, t.file.project);
	}
	return false;
}

static bool work_on_backlog(struct runner *runner, const struct work_request *request,
			    struct tally *tally, struct err *e)
{
	struct backlog backlog = {runner, request->project, !request->options.no_land,
				  request->task_refs};
	const struct shift shift = {runner, &backlog, &request->options,
				    MAX(request->width / MAX(request->options.attempts, 1), 1),
				    tally};
	bool in_turn = runner->ws->dry_run || request->task_refs.len == 1;

	if (!request->task_refs.len)
		pull_round(runner, request->project, &request->options);
	if (!backlog_open(&backlog, e) || !(in_turn ? work_in_turn : scheduler_run)(&shift, e))
		return false;
	if (!tally->halted)
		backlog_mention_waiting(&backlog);
	return true;
}

/* A workspace above this repository belongs to another one, where this work must not go. */
static bool find_own_workspace(struct runner *runner, const struct work_request *request,
			       struct err *e)
{
	struct workspace *ws = runner->ws;

	if (!workspace_enter_inner_repo(ws, e))
		return false;
	return ws->exists || request->title ||
	       err_set(e, ERR_NOT_FOUND,
		       "there is no backlog here yet; run `dacli work \"<what to do>\"`");
}

bool work(struct runner *runner, const struct work_request *request, struct datum *result,
	  struct err *e)
{
	struct tally tally = tally_start(runner->ws, result);

	return scheduler_vet_width(request->width, e) &&
	       race_vet_size(request->options.attempts, request->width, e) &&
	       find_own_workspace(runner, request, e) &&
	       runner_open_for(runner, &request->options.launch, e) &&
	       reviewer_vet(runner, request->options.review, &request->options.launch, e) &&
	       race_vet(runner, &request->options, e) &&
	       (request->title	 ? work_on_title
		: request->issue ? work_on_issue
				 : work_on_backlog)(runner, request, &tally, e) &&
	       tally_conclude(&tally, &request->options, e);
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
	       struct datum *result, struct err *e)
{
	struct job job = {runner, options, .task = *t};
	struct tally tally = tally_start(runner->ws, result);

	if (!project_load(runner->ws, t->file.project, &job.project, e) ||
	    !launch_resolve(runner->ws, runner->caller, &options->launch, &job.launch, e) ||
	    !runner_open_for(runner, &options->launch, e) ||
	    !review_vet(&job.launch, runner->unconfined, e) ||
	    !pr_fetch(runner, &job.project, t, options->launch.pr_number, e) ||
	    !take_slot(runner, e))
		return false;
	options->named = options->supervised = true;
	options->no_land = options->launch.pr || task_lands_by_pr(t, &job.project);
	run_loaded(&job, &tally);

	struct err unfiled;
	if (!escalation_file(&job, &unfiled))
		report_warning(runner->ws->report, "no escalation was filed: %s", unfiled.text);
	return tally_conclude(&tally, options, e) &&
	       (job.ending == JOB_PLANNED || has_every_box_ticked(&job.task, e));
}
