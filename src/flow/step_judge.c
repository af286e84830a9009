/* The steps in which the work so far is judged. */
#include "flow/lane.h"
#include "flow/machine.h"
#include "flow/reviewer.h"
#include "land/criteria.h"
#include "land/lack.h"

enum {
	MAX_SPARED_TURNS = 10
};

/* Whoever names the task again may know better, and so gets one more turn for it. */
static bool is_past_mending(const struct job *job, const struct verdict *verdict)
{
	return (str_equal(verdict->advice, lack_advice) ||
		str_equal(verdict->advice, broken_trunk_advice)) &&
	       (job->runs.len || !job->options->named);
}

static bool reject(struct machine *m, const struct verdict *verdict)
{
	if (is_past_mending(m->job, verdict)) {
		const char *remedy = str_equal(verdict->advice, lack_advice)
					     ? "provide or activate that and test it with "
					       "`dacli sandbox try`, or change the check"
					     : "the task's own check passes, so mend trunk first";

		m->job->output = verdict->output;
		return machine_end(m, JOB_STOPPED,
				   str_format(m->arena, "%s; %s", verdict->summary, remedy));
	}
	/* A failed check has had its line, but in a crowd that does not say whose it was. */
	if (!verdict->output || lane_is_labelled(m->job->lane))
		report_step(m->report, "not accepted: %s", verdict->summary);
	return machine_send_back(m, verdict->summary, verdict->advice, verdict->output);
}

/* With no check it stops at the branch, but not before the criteria have had their turns. */
static bool stop_unchecked(struct machine *m, const struct verdict *verdict, struct err *e)
{
	const struct verdict unattested = {VERDICT_REJECTED, "its criteria are not all attested",
					   criteria_advice};
	strv open = {0};

	if (m->job->options->supervised &&
	    !criteria_unattested(m->job->runner->ws, &m->job->task, NULL, &(strv){0}, &open, e))
		return false;
	return open.len ? reject(m, &unattested) : machine_end(m, JOB_UNCHECKED, verdict->summary);
}

bool step_accept(struct machine *m, struct err *e)
{
	struct job *job = m->job;
	struct verifier verifier = verifier_for(job->runner);
	struct verdict verdict;

	if (!machine_look(m, e))
		return false;

	struct entrant entrant = {&job->task, &job->standard, m->candidate};
	if (!verify_reading(&verifier, &entrant, &verdict, e))
		return false;
	if (verdict.kind == VERDICT_PASSED)
		return land_accept(&job->landing, &verifier, &entrant, e) &&
		       machine_end(m, JOB_ACCEPTED,
				   job->merged_by_hand ? "trunk already had its work" : NULL);
	if (!verdict.output || !job_only_reads(job) || is_past_mending(job, &verdict))
		return reject(m, &verdict);
	job->output = verdict.output;
	return machine_end(
		m, JOB_FAILED,
		str_format(m->arena, "%s, and only --grant rw could change that", verdict.summary));
}

bool machine_submit(const struct machine *m, struct ticket *ticket, struct err *e)
{
	const struct job *job = m->job;
	const struct merge_queue alone = {
		job->runner, .only_verifies = job->options->no_land || job->forge,
		.review = reviewer_judge, .launch = &job->options->launch};

	if (job->lane && !alone.only_verifies)
		return lane_submit(job->lane, ticket, e);
	queue_serve(&alone, ticket, 1);
	return true;
}

bool machine_heed(struct machine *m, const struct ticket *ticket, struct err *e)
{
	const struct verdict *verdict = &ticket->verdict;
	struct job *job = m->job;

	if (verdict->kind == VERDICT_BROKEN)
		return err_set(e, ticket->error, "%s", verdict->summary);
	m->judged = ticket->judged;
	job->has_branch = ticket->judged.commit != NULL;
	job->commit = ticket->commit;
	switch (verdict->kind) {
	case VERDICT_UNCHECKED:
		return stop_unchecked(m, verdict, e);
	case VERDICT_HELD:
		return machine_end(m, JOB_NEEDS_APPROVAL, verdict->summary);
	case VERDICT_PASSED:
		m->verified_on = ticket->below;
		m->next = STEP_PUBLISH;
		return job->forge || machine_end(m, JOB_VERIFIED, NULL);
	case VERDICT_UNREVIEWED:
	case VERDICT_WAITING:
		return machine_end(m, JOB_WAITING, verdict->summary);
	case VERDICT_LANDED:
		return machine_end(m, JOB_LANDED, NULL);
	default:
		return reject(m, verdict);
	}
}

/* A turn starts with trunk merged in, so it could not have seen this conflict. */
static bool was_overtaken(const struct machine *m, const struct ticket *ticket)
{
	return m->job->turns && m->turn_began_on &&
	       str_equal(ticket->verdict.advice, candidate_conflicts_advice) &&
	       !str_equal(ticket->below, m->turn_began_on);
}

bool step_judge(struct machine *m, struct err *e)
{
	struct job *job = m->job;
	struct ticket ticket = {job->landing};
	/* A loop's window and stop file hold for a reviewer as for any agent. */
	bool needs_seat = job->runner->loop && doc_get(&job->task.doc, REVIEWER_KEY);

	ticket.is_last_try = job->turns && job->turns >= job->options->max_turns;
	if ((needs_seat && !lane_await_seat(job->lane, e)) || !machine_submit(m, &ticket, e))
		return false;
	if (was_overtaken(m, &ticket) && m->spared_turns++ < MAX_SPARED_TURNS)
		job->turns--;
	job_add_cost(job, &ticket.reviews);
	/* The correction quotes them, so the author inherits what they were shown. */
	strv_extend(m->arena, &job->reviews, ticket.reviews.runs.items);
	return machine_heed(m, &ticket, e);
}
