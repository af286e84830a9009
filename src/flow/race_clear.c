/* Putting away what the attempts of a race have left. */
#include "base/id.h"
#include "flow/race.h"
#include "git/refs.h"
#include "plan/proposal.h"
#include "store/event_query.h"
#include "store/exposure.h"

#define ATTEMPT_REFS OWN_REFS "/attempts/"

/* The ref is named by the commit, so doing this again after a crash changes nothing. */
bool race_save(const struct repo *repo, const char *commit, const char **ref, struct err *e)
{
	*ref = str_format(repo->arena, ATTEMPT_REFS "%s", git_short(repo->arena, commit));
	return ref_set(repo, *ref, commit, e);
}

static bool log_attempt(struct job *job, int number, const struct attempt *attempt, struct err *e)
{
	struct workspace *ws = job->runner->ws;
	auto_txn struct txn txn = {0};
	auto_exposure struct exposure exposure;

	exposure_begin(&exposure, ws, attempt->ending == JOB_BLOCKED ? attempt->last_run : NULL);
	if (!task_begin(ws, &txn, &job->task, e))
		return false;
	task_log(&job->task, "attempt %d: %s%s%s", number, str_or(attempt->reason, "passed"),
		 attempt->saved ? "; saved at " : "", str_or(attempt->saved, ""));
	task_save(&txn, &job->task);
	return txn_commit(&txn, e);
}

static bool put_away(struct job *job, const struct branch *branch, int number,
		     const struct branch *own, struct err *e)
{
	struct attempt earlier = {JOB_INTERRUPTED, .reason = "it was cut short"};
	bool ran_now = (size_t)number <= job->attempts.len;
	struct attempt *attempt = ran_now ? &job->attempts.items[number - 1] : &earlier;

	if (!branch->commit)
		return !ran_now || log_attempt(job, number, attempt, e);
	if (!str_equal(branch->commit, own->commit) &&
	    !race_save(&job->runner->repo, branch->commit, &attempt->saved, e))
		return false;
	if (earlier.saved)
		report_step(job->runner->ws->report,
			    "the work of an earlier attempt %d is saved at %s", number,
			    earlier.saved);
	return log_attempt(job, number, attempt, e) &&
	       (branch->worktree || branch_delete(&job->runner->repo, branch, e));
}

static bool is_parked(const struct job *job)
{
	return job->ending == JOB_FAILED || job->ending == JOB_BLOCKED;
}

/* Their questions stand only if the task is left with nothing better. */
static bool is_moot(const struct job *job, const struct event *event)
{
	struct actor author;
	struct err unknown;

	return (proposal_awaits_acceptance(event) || proposal_status(event) >= 0 ||
		(!is_parked(job) && str_index(ARGV("help", "block"), event->kind) >= 0)) &&
	       actor_load(job->runner->ws, event->author, &author, &unknown) && author.attempt &&
	       !str_equal(author.attempt, doc_get(&job->task.doc, CHOSEN_KEY));
}

static bool record_end_of_race(struct job *job, struct err *e)
{
	struct workspace *ws = job->runner->ws;
	struct task *t = &job->task;
	auto_txn struct txn txn = {0};
	event_list pending;

	if (!task_begin(ws, &txn, t, e) ||
	    !events_find(ws, &(struct event_filter){.task = t, .pending = true}, &pending, e))
		return false;
	if (job->ending != JOB_LANDED && (!job->attempts.len || is_parked(job)))
		doc_set(&t->doc, CHOSEN_KEY, NULL);
	vec_each (event, &pending)
		if (is_moot(job, event))
			event_append(&txn, &(struct event){.kind = "dismissal",
							   .author = job->runner->caller->id,
							   .about = event->id,
							   .body = "its attempt was not chosen"});
	race_forget_turns(t);
	doc_set(&t->doc, RACE_KEY, NULL);
	task_save(&txn, t);
	return txn_commit(&txn, e);
}

bool race_clear(struct job *job, struct err *e)
{
	struct branch own = {job->landing.branch};
	struct branch branches[RACE_MAX_ATTEMPTS];
	struct branch *wanted[RACE_MAX_ATTEMPTS + 2] = {&own};

	if (!id_is_ulid(str_of(doc_get(&job->task.doc, RACE_KEY))) ||
	    job->ending == JOB_INTERRUPTED || job->ending == JOB_PROVIDER_FAILED)
		return true;
	for (int i = 0; i < RACE_MAX_ATTEMPTS; i++) {
		branches[i] = (struct branch){race_branch(&job->task, i + 1)};
		wanted[i + 1] = &branches[i];
	}
	if (!branches_read(&job->runner->repo, wanted, e))
		return false;
	for (int i = 0; i < RACE_MAX_ATTEMPTS; i++)
		if (!put_away(job, &branches[i], i + 1, &own, e))
			return false;
	return record_end_of_race(job, e);
}
