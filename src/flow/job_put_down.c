/* Writing into a task how its job ended. */
#include "flow/forge.h"
#include "flow/job_ends.h"
#include "plan/task_status.h"
#include "store/exposure.h"

static void park(struct task *t, enum work_stage stage, const char *what, const char *reason)
{
	stage_set(t, stage);
	task_log(t, "%s: %s", what, reason);
}

/* `work` is no way to go on with a reader's task, or with one that was to land elsewhere. */
static enum work_stage stage_to_block_at(const struct job *job)
{
	if (job->ending == JOB_BLOCKED)
		return STAGE_RUNNING;
	return job_only_reads(job) || job_lands_apart(job) ? STAGE_NONE : STAGE_FAILED;
}

static void note_ending(struct job *job, const char *tip)
{
	struct task *t = &job->task;

	doc_set(&t->doc, HELD_KEY, job->ending == JOB_NEEDS_APPROVAL ? tip : NULL);
	doc_set(&t->doc, HELD_INTO_KEY,
		job->ending == JOB_NEEDS_APPROVAL && job_lands_apart(job) ? job->landing.trunk
									  : NULL);
	if (job->pull && job->pull->state == PULL_CLOSED) /* taken up again, it gets a new one */
		doc_set(&t->doc, PULL_KEY, NULL);
	switch (job->ending) {
	case JOB_LANDED:
	case JOB_ACCEPTED:
		stage_set(t, STAGE_NONE);
		doc_set(&t->doc, APPROVED_KEY, NULL);
		doc_set(&t->doc, CHOSEN_KEY, NULL);
		doc_set(&t->doc, PULL_MERGED_KEY, NULL);
		break;
	case JOB_IN_REVIEW:
		stage_set(t, STAGE_IN_REVIEW);
		break;
	case JOB_VERIFIED:
		stage_set(t, STAGE_VERIFIED);
		break;
	case JOB_NEEDS_APPROVAL:
		park(t, STAGE_HELD, "waiting for approval", job->reason);
		break;
	case JOB_WAITING:
		park(t, STAGE_WAITING, "waiting to land", job->reason);
		break;
	case JOB_UNCHECKED:
		park(t, STAGE_UNCHECKED, "stopped at its branch", job->reason);
		break;
	case JOB_FAILED:
	case JOB_BLOCKED:
		park(t, stage_to_block_at(job), "blocked", job->reason);
		t->file.status = TASK_BLOCKED;
		break;
	default: /* through no fault of the task's, so it is ready again */
		park(t, job->has_branch ? stage_of(t) : STAGE_NONE, STAGE_STOPPED_ENTRY,
		     job->reason);
		t->file.status = TASK_OPEN;
	}
}

bool job_put_down(struct job *job, const char *tip, struct err *e)
{
	bool quotes_agent = job->ending == JOB_BLOCKED && job->runs.len;
	auto_txn struct txn txn = {0};
	auto_exposure struct exposure exposure;

	exposure_begin(&exposure, job->runner->ws,
		       quotes_agent ? job->runs.items[job->runs.len - 1] : NULL);
	if (!task_begin(job->runner->ws, &txn, &job->task, e) ||
	    (job->worker.registered && !agent_retire(&txn, job->worker.actor.id, e)))
		return false;

	/* Whoever closed it by hand meanwhile has the last word on its status. */
	bool closed = job->task.file.status == TASK_DONE;
	if (job->ending == JOB_LANDED && !land_close(&job->landing, &txn, e))
		return false;
	/* Its word was about work that failed, and `ship` would take the task for finished. */
	if (job->ending == JOB_FAILED && job->worker.registered && !job->lacks_only_attesting &&
	    !task_void_word_of(&txn, job->runner->caller, &job->task, job->worker.actor.id,
			       "the task failed", e))
		return false;
	note_ending(job, tip);
	/* The count matters only while the task can be picked up again without a person's word. */
	bool resumes = job->task.file.status == TASK_OPEN || job->ending == JOB_WAITING ||
		       job->ending == JOB_IN_REVIEW;
	turns_store(&job->task, NULL, resumes ? job->turns : 0);
	if (closed)
		job->task.file.status = TASK_DONE;
	task_save(&txn, &job->task);
	return txn_commit(&txn, e);
}
