#include "base/clock.h"
#include "base/fs.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "flow/job_steps.h"
#include "flow/lane.h"
#include "flow/turn.h"
#include "land/criteria.h"
#include "run/cooldown.h"
#include "store/config.h"
#include "store/task_history.h"

enum {
	BLOCKER_COLUMNS = 400
};

enum step {
	STEP_RUN,
	STEP_JUDGE,
	STEP_ACCEPT,
	STEP_END,
};

struct machine {
	struct job *job;
	struct arena *arena;
	struct reporter *report;
	enum step next;
	int turn;
	struct candidate candidate;
	struct branch judged;	      /* the task's branch, as it was last seen */
	const char *complaint;	      /* why the work so far is not accepted, in one line */
	const char *correction;	      /* the same, for the agent */
	const char *provider_trouble; /* the last run's, which no correction can mend */
};

static bool end(struct machine *m, enum job_ending ending, const char *reason)
{
	m->job->ending = ending;
	m->job->reason = reason;
	m->next = STEP_END;
	return true;
}

static bool send_back(struct machine *m, const char *complaint, const char *advice,
		      const char *output)
{
	struct buf correction = {m->arena};

	buf_printf(&correction, "%s\n%s", markdown_quote(m->arena, complaint), advice);
	if (output && *output)
		buf_printf(&correction, " It printed:\n\n%s", markdown_quote(m->arena, output));
	m->complaint = complaint;
	m->correction = buf_text(&correction);
	m->job->output = output;
	m->next = STEP_RUN;
	return true;
}

static bool look(struct machine *m, struct err *e)
{
	const struct landing *landing = &m->job->landing;

	if (!candidate_build(landing->runner, landing->trunk, landing->branch, &m->candidate, e))
		return false;
	m->judged = m->candidate.branch;
	m->job->has_branch = m->judged.commit != NULL;
	return true;
}

static void report_run(const struct machine *m, const char *phase, const struct run_result *run)
{
	struct doc outcome = doc_new_bare(m->arena);

	kept_work_describe(&run->kept, &outcome);
	report_step(m->report, "%s: the agent %s (%s%s): %s", phase,
		    run->reason && !run->kept.refusal ? run->reason : "finished",
		    duration_format(m->arena, run->exit.elapsed_ms),
		    run->stream.has_usage
			    ? str_format(m->arena, ", %lld tokens%s", run->stream.output_tokens,
					 run->stream.estimated ? ", estimated" : "")
			    : "",
		    job_only_reads(m->job) ? str_format(m->arena, "%zu event(s)", run->events)
					   : doc_get(&outcome, "change"));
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
	if (run->outcome == RUN_INTERRUPTED)
		return end(m, JOB_INTERRUPTED, "interrupted");
	if (run->outcome == RUN_KILLED)
		return end(m, JOB_FAILED, said);
	if (run->blocker)
		return end(
			m, JOB_BLOCKED,
			str_format(m->arena, AGENT_STUCK "%s",
				   text_excerpt(m->arena, str_of(run->blocker), BLOCKER_COLUMNS)));
	if (kept->broke_fence)
		return send_back(
			m, str_format(m->arena, "the change was refused: %s", kept->refusal),
			str_format(m->arena,
				   "All of that turn was set aside, as commit %s. Do it again "
				   "without those changes.",
				   kept->commit),
			NULL);
	if (kept->refusal)
		return end(m, JOB_FAILED, kept->refusal);
	if (run->failure == FAILURE_AUTHENTICATION || failure_pauses(run->failure))
		m->provider_trouble = said;
	if (!kept->files && (run->stream.failed || m->provider_trouble))
		return end(m, JOB_PROVIDER_FAILED, said);
	if (job_only_reads(job) &&
	    (run->outcome == RUN_FAILED || (job->launch.options.structured_review && !run->review)))
		return send_back(m, said, "Finish the task.", NULL);
	if (job_only_reads(job) && (run->outcome != RUN_STALLED || run->events)) {
		m->next = STEP_ACCEPT;
		return true;
	}
	if (!kept->files && run->outcome == RUN_STALLED)
		return end(m, JOB_FAILED, str_format(m->arena, "%s, and nothing changed", said));
	if (!kept->files && !job->has_branch && run->reason)
		return send_back(m, str_format(m->arena, "%s, and nothing changed", said),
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

	if (!m->candidate.conflicts.len || str_equal(conflicts, m->complaint))
		return m->correction;
	return str_format(m->arena, "%s\n\n%s\n%s", m->correction,
			  markdown_quote(m->arena, conflicts), candidate_conflicts_advice);
}

/* Why no turn is left to take, or NULL. */
static const char *exhaustion(const struct machine *m)
{
	const struct job_options *options = m->job->options;
	const char *lead = options->supervised ? "stalled after" : "after";
	int budget = launch_spent_limit(&m->job->launch, m->job->spent);

	if (budget)
		return str_format(m->arena, "%s its budget of %d output tokens, %s", lead, budget,
				  m->complaint);
	if (m->turn < options->max_turns)
		return NULL;
	return m->turn ? str_format(m->arena, "%s %d turn%s, %s", lead, m->turn,
				    m->turn == 1 ? "" : "s", m->complaint)
		       : str_or(m->complaint, "no agent has finished with it");
}

static bool run_agent(struct machine *m, struct err *e)
{
	struct job *job = m->job;
	const struct job_options *options = job->options;
	const char *exhausted = exhaustion(m);
	struct run_result run;

	if (m->provider_trouble)
		return end(m, JOB_PROVIDER_FAILED, m->provider_trouble);
	if (exhausted)
		return end(m, JOB_FAILED, exhausted);
	if ((job->lane && !lane_await_seat(job->lane, e)) || !job_resolve_launch(job, e) ||
	    !job_set_stage(job, STAGE_RUNNING, e) || !look(m, e))
		return false;
	if (job->has_branch && !m->correction)
		send_back(m, "an earlier run was cut short",
			  "Review what is there, and finish the task.", NULL);

	m->turn++;
	struct run_request request = {
		.runner = job->runner,
		.launch = &job->launch,
		.worker = &job->worker,
		.task = &job->task,
		.trunk = m->candidate.trunk,
		.branch = m->candidate.branch,
		.claims = job->standard.rules.claims,
		.checks = job->standard.rules.checks,
		.timeout_s = options->launch.timeout_s
				     ? options->launch.timeout_s
				     : config_number(job->runner->ws, CONFIG_TURN_TIMEOUT),
		.turn = m->turn,
		.max_turns = options->max_turns,
		.phase = str_format(m->arena, "turn %d/%d", m->turn, options->max_turns),
		.correction = correction_for(m),
	};
	if (!candidate_resume_point(job->runner, &m->candidate, &request.base, e) ||
	    !turn_take(job, &request, &run, e))
		return false;
	report_run(m, request.phase, &run);
	return weigh_run(m, &request, &run, e);
}

static bool reject(struct machine *m, const struct verdict *verdict)
{
	if (!verdict->output)
		report_step(m->report, "not accepted: %s", verdict->summary);
	return send_back(m, verdict->summary, verdict->advice, verdict->output);
}

/* With no check it stops at the branch, but not before the criteria have had their turns. */
static bool stop_unchecked(struct machine *m, const struct verdict *verdict, struct err *e)
{
	const struct verdict unattested = {VERDICT_REJECTED, "its criteria are not all attested",
					   criteria_advice};
	strv open = {0};

	if (m->job->options->supervised &&
	    !criteria_unattested(m->job->runner->ws, &m->job->task, &(strv){0}, &open, e))
		return false;
	return open.len ? reject(m, &unattested) : end(m, JOB_UNCHECKED, verdict->summary);
}

static bool accept_reading(struct machine *m, struct err *e)
{
	struct job *job = m->job;
	struct verifier verifier = verifier_for(job->runner);
	struct verdict verdict;

	if (!look(m, e))
		return false;

	struct entrant entrant = {&job->task, &job->standard, m->candidate};
	if (!verify_reading(&verifier, &entrant, &verdict, e))
		return false;
	if (verdict.kind == VERDICT_PASSED)
		return land_accept(&job->landing, &verifier, &entrant, e) &&
		       end(m, JOB_ACCEPTED, NULL);
	if (!verdict.output)
		return reject(m, &verdict);
	job->output = verdict.output;
	return end(
		m, JOB_FAILED,
		str_format(m->arena, "%s, and only --grant rw could change that", verdict.summary));
}

static bool judge(struct machine *m, struct err *e)
{
	struct job *job = m->job;
	const struct merge_queue alone = {job->runner, .only_verifies = job->options->no_land};
	struct ticket ticket = {job->landing};
	const struct verdict *verdict = &ticket.verdict;

	if (!job->lane || alone.only_verifies)
		queue_serve(&alone, &ticket, 1);
	else if (!lane_submit(job->lane, &ticket, e))
		return false;
	if (verdict->kind == VERDICT_BROKEN)
		return err_set(e, ticket.error, "%s", verdict->summary);
	m->judged = ticket.judged;
	job->has_branch = ticket.judged.commit != NULL;
	job->commit = ticket.commit;
	switch (verdict->kind) {
	case VERDICT_UNCHECKED:
		return stop_unchecked(m, verdict, e);
	case VERDICT_HELD:
		return end(m, JOB_NEEDS_APPROVAL, verdict->summary);
	case VERDICT_PASSED:
		return end(m, JOB_VERIFIED, NULL);
	case VERDICT_WAITING:
		return end(m, JOB_WAITING, verdict->summary);
	case VERDICT_LANDED:
		return end(m, JOB_LANDED, NULL);
	default:
		return reject(m, verdict);
	}
}

/* For a dacli that moved trunk, and died before it could close the task. */
static bool finish_landing(struct machine *m)
{
	struct err unreadable;

	/* A branch that may have gained work since then is forgotten, and so kept. */
	if (!look(m, &unreadable) || !candidate_is_empty(&m->candidate))
		m->judged.commit = NULL;
	return end(m, JOB_LANDED, NULL);
}

static bool drive(struct machine *m, struct err *e)
{
	static bool (*const STEPS[])(struct machine *,
				     struct err *) = {[STEP_RUN] = run_agent,
						      [STEP_JUDGE] = judge,

						      [STEP_ACCEPT] = accept_reading};

	m->job->commit = land_find_landed(&m->job->landing);
	if (m->job->commit)
		return finish_landing(m);
	while (m->next != STEP_END) {
		if (interrupt_requested())
			return end(m, JOB_INTERRUPTED, "interrupted");
		if (!STEPS[m->next](m, e))
			return e->kind == ERR_INTERRUPTED && end(m, JOB_INTERRUPTED, "interrupted");
	}
	return true;
}

bool job_run(struct job *job, struct err *e)
{
	struct workspace *ws = job->runner->ws;
	struct machine m = {job, ws->arena, ws->report};
	auto_close int lock = -1;
	bool judge_first = false;
	struct err unwritten;

	/* Under the task's lock, so that whatever a dead dacli had done of it is on its branch. */
	if (!ws->dry_run && ((!job->locked && !task_lock(ws, &job->task, &lock, e)) ||
			     !slots_salvage(ws, &job->runner->repo, e)))
		return false;
	if (!job_take(job, &judge_first, e))
		return false;
	if (job->ending == JOB_ALREADY_DONE || job->ending == JOB_PLANNED)
		return true;
	report_step(ws->report, "task %s: %s", job->task.file.name, job->task.title);
	if (job->detected_check)
		report_step(ws->report, "no check was given, so this uses `%s`",
			    job->detected_check);

	job->taken = true;
	m.next = judge_first ? STEP_JUDGE : STEP_RUN;

	bool driven = drive(&m, e);
	session_forget(&job->session, &job->runner->slot);
	if (!driven) {
		end(&m, JOB_STOPPED, str_dup(ws->arena, str_of(e->text)));
		job_put_down(job, NULL, &unwritten);
		return false;
	}
	if (!job_put_down(job, m.judged.commit, e))
		return false;
	if (job->ending == JOB_LANDED)
		land_drop_branch(&job->landing, &m.judged);
	return true;
}
