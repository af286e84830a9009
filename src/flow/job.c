#include "base/fs.h"
#include "flow/lane.h"
#include "flow/race.h"
#include "flow/task_pull.h"

void job_add_cost(struct job *job, const struct run_cost *cost)
{
	strv_extend(job->runner->ws->arena, &job->runs, cost->runs.items);
	job->output_tokens += cost->output_tokens;
	job->cost_usd += cost->usd;
	job->tokens_estimated |= cost->estimated;
}

/* For a dacli that moved trunk, and died before it could close the task. */
static bool finish_landing(struct machine *m)
{
	struct err unreadable;

	/* A branch that may have gained work since then is forgotten, and so kept. */
	if (!machine_look(m, &unreadable) || !candidate_is_empty(&m->candidate))
		m->judged.commit = NULL;
	return machine_end(m, JOB_LANDED, NULL);
}

static bool drive(struct machine *m, struct err *e)
{
	m->job->commit = m->next == STEP_WATCH ? NULL : land_find_landed(&m->job->landing);
	return (m->job->commit ? finish_landing(m) : machine_drive(m, e)) && race_clear(m->job, e);
}

bool job_run(struct job *job, struct err *e)
{
	struct workspace *ws = job->runner->ws;
	struct machine m = {job, ws->arena, ws->report};
	auto_close int lock = -1;
	bool judge_first = false;
	struct err unwritten;

	operation_split(ws, job->task.file.name);
	/* Under the task's lock, so that whatever a dead dacli had done of it is on its branch. */
	if (!ws->dry_run && ((!job->locked && !task_lock(ws, &job->task, &lock, e)) ||
			     !salvage_dead_runs(ws, &job->runner->repo, e)))
		return false;
	if (!launch_find_executor(ws, &job->options->launch, &job->runner->executor, e) ||
	    !job_open_forge(job, e) || !job_take(job, &judge_first, e))
		return false;
	if (job->ending == JOB_ALREADY_DONE || job->ending == JOB_PLANNED)
		return ws->dry_run || race_clear(job, e);
	if (lane_is_labelled(job->lane))
		report_step(ws->report, "task: %s", job->task.title);
	else
		report_step(ws->report, "task %s: %s", job->task.file.name, job->task.title);
	if (job->detected_check)
		report_step(ws->report, "no check was given, so this uses `%s`",
			    job->detected_check);

	job->taken = true;
	m.next = job->merged_by_hand ? STEP_ACCEPT : judge_first ? STEP_JUDGE : STEP_RUN;
	if (job->forge && task_pull_number(&job->task))
		m.next = STEP_WATCH;

	bool driven = drive(&m, e);
	session_forget(&job->session, &job->runner->slot);
	if (!driven) {
		job->output = NULL;
		machine_end(&m, JOB_STOPPED, str_dup(ws->arena, str_of(e->text)));
		job_put_down(job, NULL, &unwritten);
		return false;
	}
	if (!job_put_down(job, m.judged.commit, e))
		return false;
	if (job->ending == JOB_LANDED || (job->ending == JOB_ACCEPTED && job->merged_by_hand))
		land_drop_branch(&job->landing, &m.judged);
	return true;
}
