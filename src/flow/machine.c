#include "flow/machine.h"

#include "base/interrupt.h"
#include "flow/race.h"
#include "land/criteria.h"

bool machine_end(struct machine *m, enum job_ending ending, const char *reason)
{
	m->job->ending = ending;
	m->job->reason = reason;
	m->next = STEP_END;
	return true;
}

bool machine_send_back(struct machine *m, const char *complaint, const char *advice,
		       const char *output)
{
	struct buf correction = {m->arena};

	buf_printf(&correction, "%s\n%s", markdown_quote(m->arena, complaint), advice);
	if (output && *output)
		buf_printf(&correction, " It printed:\n\n%s", markdown_quote(m->arena, output));
	m->complaint = complaint;
	m->correction = buf_text(&correction);
	m->job->output = output;
	m->job->lacks_only_attesting = str_equal(advice, criteria_advice);
	m->next = STEP_RUN;
	return true;
}

bool machine_look(struct machine *m, struct err *e)
{
	const struct landing *landing = &m->job->landing;

	if (!candidate_build(landing->runner, landing->trunk, landing->branch, &m->candidate, e))
		return false;
	m->judged = m->candidate.branch;
	m->job->has_branch = m->judged.commit != NULL;
	return true;
}

/* A pull request has one line of work, which a single agent corrects. */
static bool step_run_or_race(struct machine *m, struct err *e)
{
	return (job_races(m->job->options) && !m->job->pull ? step_race : step_run)(m, e);
}

bool machine_drive(struct machine *m, struct err *e)
{
	bool (*const steps[])(struct machine *, struct err *) = {
		[STEP_RUN] = step_run_or_race, [STEP_JUDGE] = step_judge,
		[STEP_ACCEPT] = step_accept,   [STEP_PUBLISH] = step_publish,
		[STEP_WATCH] = step_watch,
	};

	while (m->next != STEP_END) {
		if (interrupt_requested())
			return machine_end(m, JOB_INTERRUPTED, "interrupted");
		if (!steps[m->next](m, e))
			return e->kind == ERR_INTERRUPTED &&
			       machine_end(m, JOB_INTERRUPTED, "interrupted");
	}
	return true;
}

bool job_set_stage(struct job *job, enum work_stage stage, struct err *e)
{
	const char *attempt = job->standard.attempt;
	auto_txn struct txn txn = {0};

	if ((attempt || stage_of(&job->task) == stage) &&
	    turns_stored(&job->task, attempt) == job->turns)
		return true;
	if (!task_begin(job->runner->ws, &txn, &job->task, e))
		return false;
	if (!attempt) /* the race speaks for the task */
		stage_set(&job->task, stage);
	turns_store(&job->task, attempt, job->turns);
	task_save(&txn, &job->task);
	return txn_commit(&txn, e);
}
