/* The step in which an agent takes a turn. */
#include "base/clock.h"
#include "base/text.h"
#include "flow/escalation.h"
#include "flow/lane.h"
#include "flow/machine.h"
#include "flow/turn.h"
#include "run/attempts.h"
#include "run/cooldown.h"
#include "store/config.h"
#include "store/task_history.h"

enum {
	BLOCKER_COLUMNS = 400
};

static void report_run(const struct machine *m, const char *phase, const struct run_result *run)
{
	struct doc outcome = doc_new_bare(m->arena);

	kept_work_describe(&run->kept, &outcome);
	report_step(m->report, "%s: the agent %s (%s%s%s): %s", phase,
		    run->reason && !run->kept.refusal ? run->reason : "finished",
		    duration_format(m->arena, run->exit.elapsed_ms),
		    run->where.started
			    ? str_format(m->arena, " on %s, after %s in the queue", run->where.node,
					 duration_format(m->arena, run->where.queued_ms))
			    : "",
		    run->stream.has_usage
			    ? str_format(m->arena, ", %lld tokens%s", run->stream.output_tokens,
					 run->stream.estimated ? ", estimated" : "")
			    : "",
		    job_only_reads(m->job) ? str_format(m->arena, "%zu event(s)", run->events)
					   : doc_get(&outcome, "change"));
}

/* It would be refused again, and it has left nothing to judge. */
static bool was_refused(const struct job *job, const struct run_result *run)
{
	bool may_have_attested = run->events && (job->has_branch || job_only_reads(job));

	return run->failure == FAILURE_POLICY_REFUSAL && run->exit.code == ERR_REFUSED &&
	       !run->kept.files && !may_have_attested;
}

static bool left_reading_unfinished(const struct job *job, const struct run_result *run)
{
	return run->outcome == RUN_FAILED || run->lost ||
	       (job->launch.options.structured_review && !run->review);
}

/* The work decides what happens next, and the exit code does not. */
static bool weigh_run(struct machine *m, const struct run_request *request,
		      const struct run_result *run, struct err *e)
{
	const struct kept_work *kept = &run->kept;
	const char *said = str_format(m->arena, "the agent %s", str_or(run->reason, "finished"));
	struct job *job = m->job;
	struct advance advance;

	job->saved = kept->refusal ? kept->ref : NULL;
	job->has_branch |= kept->files && !kept->refusal;
	job->output = NULL;
	m->left_out = kept->left_out;
	if (run->outcome == RUN_INTERRUPTED)
		return machine_end(m, JOB_INTERRUPTED, "interrupted");
	if (run->outcome == RUN_KILLED)
		return machine_end(m, JOB_FAILED, said);
	if (run->blocker)
		return machine_end(
			m, JOB_BLOCKED,
			str_format(m->arena, AGENT_STUCK "%s",
				   text_excerpt(m->arena, str_of(run->blocker), BLOCKER_COLUMNS)));
	if (was_refused(job, run))
		return machine_end(m, JOB_BLOCKED, said);
	job->turns += kept->broke_fence; /* or an agent that keeps straying would never end */
	if (kept->broke_fence)
		return machine_send_back(
			m, str_format(m->arena, "the change was refused: %s", kept->refusal),
			str_format(m->arena,
				   "All of that turn was set aside, as commit %s. Do it again "
				   "without those changes.",
				   kept->commit),
			NULL);
	if (kept->refusal)
		return machine_end(m, JOB_FAILED, kept->refusal);
	if (run->failure == FAILURE_AUTHENTICATION || failure_pauses(run->failure))
		m->provider_trouble = said;
	job->failure = run->failure;
	job->turns += !m->provider_trouble;
	if (!kept->files && (run->stream.failed || m->provider_trouble))
		return machine_end(m, JOB_PROVIDER_FAILED, said);
	if (job_only_reads(job) && left_reading_unfinished(job, run))
		return machine_send_back(m, said, "Finish the task.", NULL);
	if (job_only_reads(job) && (run->outcome != RUN_STALLED || run->events)) {
		m->next = STEP_ACCEPT;
		return true;
	}
	if (!kept->files && run->outcome == RUN_STALLED)
		return machine_end(m, JOB_FAILED,
				   str_format(m->arena, "%s, and nothing changed", said));
	if (!kept->files && !job->has_branch && run->reason)
		return machine_send_back(m, str_format(m->arena, "%s, and nothing changed", said),
					 "Make the change that the task asks for.", NULL);

	/* An agent that ends content with the conflicts has chosen to leave those files so. */
	if (!kept->files && m->candidate.conflicts.len && run->outcome == RUN_OK &&
	    !branch_advance(&job->runner->repo, &request->branch, request->base,
			    "dacli: merge trunk", &advance, e))
		return false;
	m->next = STEP_JUDGE;
	return job_set_stage(job, STAGE_CHECKING, e);
}

/* Trunk may have moved since the verdict, so conflicts come from the latest look. */
static const char *correction_for(const struct machine *m)
{
	const char *conflicts =
		candidate_conflicts_text(m->arena, &m->candidate, &m->candidate.conflicts);
	const char *correction = m->correction;

	if (m->left_out)
		correction = str_format(
			m->arena,
			"%s\n\nNot all of your last turn is in the change. Act on this only "
			"if the task needs what was left out:\n\n%s",
			correction, markdown_quote(m->arena, m->left_out));
	if (!m->candidate.conflicts.len || str_equal(conflicts, m->complaint))
		return correction;
	return str_format(m->arena, "%s\n\n%s\n%s", correction, markdown_quote(m->arena, conflicts),
			  candidate_conflicts_advice);
}

/* Why no turn is left to take, or NULL. */
static const char *exhaustion(const struct machine *m)
{
	const struct job_options *options = m->job->options;
	const char *lead = options->supervised ? STALLED : "after";
	int budget = launch_spent_limit(&m->job->launch, m->job->spent);

	if (budget)
		return str_format(m->arena, "%s its budget of %d output tokens, %s", lead, budget,
				  m->complaint);
	if (m->job->turns < options->max_turns)
		return NULL;
	return m->job->turns ? str_format(m->arena, "%s %d turn%s, %s", lead, m->job->turns,
					  text_plural((size_t)m->job->turns),
					  str_or(m->complaint, "it is unfinished"))
			     : str_or(m->complaint, "no agent has finished with it");
}

static int turn_timeout_s(const struct job *job)
{
	const struct job_options *options = job->options;
	int given = options->turn_timeout_s ? options->turn_timeout_s : options->launch.timeout_s;

	return given ? given : config_number(job->runner->ws, CONFIG_TURN_TIMEOUT);
}

bool step_run(struct machine *m, struct err *e)
{
	struct job *job = m->job;
	const struct job_options *options = job->options;
	const char *exhausted = exhaustion(m);
	struct run_result run;

	if (m->provider_trouble)
		return machine_end(m, JOB_PROVIDER_FAILED, m->provider_trouble);
	if (exhausted)
		return machine_end(m, JOB_FAILED, exhausted);
	if ((job->lane && !lane_await_seat(job->lane, e)) || !job_resolve_launch(job, e) ||
	    !job_set_stage(job, STAGE_RUNNING, e) || !machine_look(m, e))
		return false;
	if (job->has_branch && !m->correction)
		machine_send_back(m, "an earlier run was cut short",
				  "Review what is there, and finish the task.", NULL);

	struct run_request request = {
		.runner = job->runner,
		.launch = &job->launch,
		.worker = &job->worker,
		.task = &job->task,
		.trunk = m->candidate.trunk,
		.branch = m->candidate.branch,
		.claims = job->standard.rules.claims,
		.checks = job->standard.rules.checks,
		.setup = job->standard.rules.setup,
		.timeout_s = turn_timeout_s(job),
		.turn = job->turns + 1,
		.max_turns = options->max_turns,
		.phase = turn_phase(m->arena, job->turns + 1, options->max_turns),
		.correction = correction_for(m),
	};
	if (!candidate_resume_point(job->runner, &m->candidate, &request.base, e) ||
	    !turn_take(job, &request, &run, e))
		return false;
	job->turns = request.turn - 1; /* a lost node uses one up */
	m->turn_began_on = request.trunk.commit;
	report_run(m, request.phase, &run);
	return weigh_run(m, &request, &run, e);
}
