/* Telling the user how a job ended. */
#include "base/text.h"
#include "flow/forge.h"
#include "flow/job.h"
#include "flow/standing.h"
#include "land/lack.h"
#include "run/fence.h"
#include "store/task_history.h"

static const char *const ENDING_NAMES[] = {
	[JOB_FAILED] = "failed",     [JOB_LANDED] = "landed",
	[JOB_ACCEPTED] = "accepted", [JOB_ALREADY_DONE] = "already-done",
	[JOB_VERIFIED] = "verified", [JOB_NEEDS_APPROVAL] = "needs-approval",
	[JOB_WAITING] = "waiting",   [JOB_UNCHECKED] = "unchecked",
	[JOB_BLOCKED] = "blocked",   [JOB_INTERRUPTED] = "interrupted",
	[JOB_STOPPED] = "stopped",   [JOB_PROVIDER_FAILED] = "provider-failed",
	[JOB_PLANNED] = "planned",   [JOB_IN_REVIEW] = "in-review",
};

static void add_option(struct buf *command, const char *flag, const char *value)
{
	if (value)
		buf_printf(command, " %s %s", flag, text_shell_word(command->arena, value));
}

static void add_limit(struct buf *command, const char *flag, int limit)
{
	if (limit)
		buf_printf(command, " %s %d", flag, limit);
}

/* Without these, the next run would be unlimited, or no review. */
static void add_supervision(struct buf *command, const struct launch_options *launch)
{
	add_limit(command, "--budget", launch->budget);
	add_limit(command, "--max-tokens", launch->max_tokens);
	buf_puts(command, launch->allow_advisory_tokens ? " --allow-advisory-tokens" : "");
	buf_puts(command, launch->pr ? " --pr" : "");
	buf_puts(command, launch->review ? " --review" : "");
	buf_puts(command, launch->structured_review ? " --structured-review-result" : "");
}

/* `work` would land it elsewhere, or not at all. */
static const char *next_in_loop(const struct job *job)
{
	struct buf command = {job->task.doc.arena};

	if (job->ending == JOB_FAILED || job->ending == JOB_BLOCKED)
		buf_printf(&command, "dacli task unblock %s && ", task_ref(&job->task));
	if (job->ending == JOB_UNCHECKED)
		buf_printf(&command, "dacli merge --task %s --verify '<test command>'",
			   task_ref(&job->task));
	else
		buf_printf(&command, "dacli loop --project %s", job->task.file.project);
	add_option(&command, "--into", job->runner->into);
	if (job->options->lands_locally)
		buf_puts(&command,
			 job->ending == JOB_UNCHECKED ? " --landing-mode local" : " --no-pr");
	return buf_text(&command);
}

/* With the options that it was given. */
static const char *engine_command(const struct job *job, bool approves, bool supervises)
{
	const struct launch_options *launch = &job->options->launch;
	struct buf command = {job->task.doc.arena};

	buf_printf(&command, "dacli %s %s",
		   approves	? "approve"
		   : supervises ? "supervise --task"
				: "work --task",
		   task_ref(&job->task));
	if (!approves) {
		add_option(&command, "--grant", supervises ? launch->grant : NULL);
		add_limit(&command, "--attempts", job->options->attempts);
		add_option(&command, "--runtime",
			   job->options->runtimes.len
				   ? str_join(command.arena, job->options->runtimes.items, ",")
				   : launch->runtime);
		add_option(&command, "--role", launch->role);
		add_option(&command, "--model", launch->model);
		add_option(&command, "--executor", launch->executor);
	}
	/* A named task has stored these. */
	if (!approves && !job->options->named)
		vec_each (claim, &launch->claims)
			add_option(&command, "--claim", *claim);
	buf_puts(&command, launch->cooperative ? " --cooperative" : "");
	if (supervises)
		add_supervision(&command, launch);
	else if (job->options->no_land && job->ending != JOB_VERIFIED)
		buf_puts(&command, " --no-land");
	return buf_text(&command);
}

static const char *work_with(const struct job *job, const char *option)
{
	return str_format(job->task.doc.arena, "%s %s", engine_command(job, false, false), option);
}

static const char *next_command(const struct job *job)
{
	const struct launch_options *launch = &job->options->launch;
	const char *answer =
		job->ending == JOB_BLOCKED ? standing_answer(job->runner->ws, &job->task) : NULL;
	struct buf command = {job->task.doc.arena};

	if (answer) /* without which another turn would only ask again */
		return answer;
	if (job->ending == JOB_LANDED || job->ending == JOB_ACCEPTED ||
	    job->ending == JOB_ALREADY_DONE || job->ending == JOB_PLANNED)
		return NULL;
	if (job->ending == JOB_VERIFIED &&
	    (launch->pr || task_lands_by_pr(&job->task, &job->project)))
		return str_format(command.arena, "dacli %s --task %s",
				  project_is_linked(&job->project) ? "pr" : "push",
				  task_ref(&job->task));
	if (job->ending == JOB_IN_REVIEW || (job->ending == JOB_UNCHECKED && job->pull_is_merged)) {
		buf_printf(&command, "dacli %s %s",
			   job->pull_is_merged ? "accept" : "pr land --task", task_ref(&job->task));
		add_option(&command, "--into", job->runner->into);
		return buf_text(&command);
	}
	if (job_lands_apart(job) && job->ending != JOB_NEEDS_APPROVAL)
		return next_in_loop(job);
	if (job->ending == JOB_UNCHECKED)
		return work_with(job, "--verify '<test command>'");

	bool approves = job->ending == JOB_NEEDS_APPROVAL;
	return engine_command(job, approves, job->options->supervised && !approves);
}

static bool failed_check(const struct job *job, const char *check)
{
	return (job->ending == JOB_FAILED || job->ending == JOB_STOPPED) && job->output && check &&
	       !job_only_reads(job) &&
	       strstr(job->reason, markdown_code(job->task.doc.arena, check));
}

/* The other way on from an ending that leaves the user a choice, or NULL. */
static const char *alternative(const struct job *job)
{
	if (job_lands_apart(job))
		return NULL;
	if (job->ending == JOB_NEEDS_APPROVAL)
		return work_with(job, "--accept '<what must change>'");
	if (job->ending == JOB_FAILED && strstr(job->reason, OUTSIDE_CLAIM))
		return work_with(job, "--claim '<all that it may change>'");
	if (job->ending == JOB_FAILED && strstr(job->reason, LACKS_SETUP))
		return str_format(job->task.doc.arena,
				  "dacli project show %s --setup '<install command>' && %s",
				  job->task.file.project, next_command(job));
	if (job->ending == JOB_FAILED && !job->has_branch && !job_only_reads(job) &&
	    str_ends(job->reason, ", " NOTHING_CHANGED))
		return str_format(job->task.doc.arena, "dacli accept %s%s # if it needs no change",
				  task_ref(&job->task),
				  job->standard.rules.checks.len ? "" : " --allow-unverified");
	if (job->ending == JOB_BLOCKED && str_after(job->reason, AGENT_STUCK) &&
	    !standing_answer(job->runner->ws, &job->task))
		return str_format(job->task.doc.arena,
				  "dacli note add finding '<answer>' --project %s --about %s && %s",
				  job->task.file.project, task_ref(&job->task), next_command(job));
	if (failed_check(job, job->standard.task_check))
		return work_with(job, "--verify '<test command>'");
	/* A project's check is seldom the one at fault, unless it cannot run. */
	if (failed_check(job, doc_get(&job->project.doc, "verify")) &&
	    (job->ending == JOB_STOPPED || strstr(job->reason, LACKS_TARGET)))
		return str_format(job->task.doc.arena,
				  "dacli project show %s --verify '<test command>'",
				  job->task.file.project);
	if (job->ending == JOB_UNCHECKED && !task_lands_by_pr(&job->task, &job->project))
		return str_format(job->task.doc.arena, "dacli merge --task %s --allow-unverified",
				  task_ref(&job->task));
	return NULL;
}

static void describe_plan(const struct job *job, struct datum *plan)
{
	const struct launch *launch = &job->launch;

	put_list(plan, "checks", job->standard.rules.checks.items);
	put_bool(plan, "check_detected", job->detected_check != NULL);
	put_list(plan, "claims", job->standard.rules.claims.items);
	put_text(plan, "review", doc_get(&job->task.doc, REVIEWER_KEY));
	if (job_races(job->options))
		put_int(plan, "attempts", job->options->attempts);
	put_int(plan, "max_turns", job->options->max_turns);
	put_bool(plan, "lands",
		 !job->options->no_land && !job_only_reads(job) && job->standard.rules.checks.len);
	put_text(plan, "pull_request_in", job->forge ? job->forge->name : NULL);
	if (launch->program)
		launch_describe(launch, plan);
}

static void describe_attempts(const struct job *job, struct datum *list)
{
	vec_each (attempt, &job->attempts) {
		struct datum *row = push_object(list);

		put_int(row, "number", attempt - job->attempts.items + 1);
		put_text(row, "runtime", attempt->runtime);
		put_text(row, "outcome", ENDING_NAMES[attempt->ending]);
		put_text(row, "reason", attempt->reason);
		put_text(row, "saved", attempt->saved);
		put_text(row, "last_run", attempt->last_run);
	}
}

void job_announce(const struct job *job)
{
	if (job->ending != JOB_INTERRUPTED)
		report_step(job->runner->ws->report, "%s%s%s", ENDING_NAMES[job->ending],
			    job->reason ? ": " : "", str_or(job->reason, ""));
}

void job_describe(const struct job *job, struct datum *described)
{
	bool landed = job->ending == JOB_LANDED;

	put_text(described, "id", job->task.id);
	put_text(described, "task", job->task.file.name);
	put_text(described, "project", job->task.file.project);
	put_text(described, "title", job->task.title);
	put_text(described, "outcome", ENDING_NAMES[job->ending]);
	put_bool(described, "landed", landed);
	put_text(described, "reason", job->ending == JOB_INTERRUPTED ? NULL : job->reason);
	put_text(described, "trunk", job->landing.trunk);
	put_text(described, "commit", job->commit);
	put_text(described, "branch",
		 job->has_branch && !landed && job->ending != JOB_ACCEPTED ? job->landing.branch
									   : NULL);
	put_text(described, "pr", job->pull ? job->pull->url : NULL);
	put_text(described, "saved", job->saved);
	put_text(described, "check_output",
		 job->ending == JOB_FAILED || job->ending == JOB_STOPPED ? job->output : NULL);
	if (job->commit)
		put_list(described, "removed_tests", evidence_removed_tests(&job->task).items);
	if (job->attempts.len)
		describe_attempts(job, put_array(described, "attempts"));
	put_list(described, "runs", job->runs.items);
	put_text(described, "last_run", job->runs.len ? job->runs.items[job->runs.len - 1] : NULL);
	put_int(described, "output_tokens", job->output_tokens);
	put_bool(described, "output_tokens_estimated", job->tokens_estimated);
	if (job->cost_usd > 0)
		put_real(described, "cost_usd", job->cost_usd);
	put_text(described, "next", next_command(job));
	put_text(described, "alternative", alternative(job));
	if (job->ending == JOB_PLANNED)
		describe_plan(job, put_object(described, "plan"));
}
