/* Telling the user how a job ended. */
#include "base/text.h"
#include "flow/job.h"
#include "plan/projects.h"

static const char *const ENDING_NAMES[] = {
	[JOB_FAILED] = "failed",
	[JOB_LANDED] = "landed",
	[JOB_ALREADY_DONE] = "already-done",
	[JOB_VERIFIED] = "verified",
	[JOB_NEEDS_APPROVAL] = "needs-approval",
	[JOB_WAITING] = "waiting",
	[JOB_UNCHECKED] = "unchecked",
	[JOB_INTERRUPTED] = "interrupted",
	[JOB_STOPPED] = "stopped",
	[JOB_PROVIDER_FAILED] = "provider-failed",
	[JOB_PLANNED] = "planned",
};

static void add_option(struct buf *command, const char *flag, const char *value)
{
	if (value)
		buf_printf(command, " %s %s", flag, text_shell_word(command->arena, value));
}

static const char *next_command(const struct job *job)
{
	const struct launch_options *launch = &job->options->launch;
	bool approves = job->ending == JOB_NEEDS_APPROVAL;
	struct buf command = {job->task.doc.arena};

	if (job->ending == JOB_LANDED || job->ending == JOB_ALREADY_DONE ||
	    job->ending == JOB_PLANNED)
		return NULL;
	if (job->ending == JOB_VERIFIED && str_equal(project_landing(&job->project).mode, "pr"))
		return str_format(command.arena, "git push origin %s",
				  text_shell_word(command.arena, job->landing.branch));
	buf_printf(&command, "dacli %s %s", approves ? "approve" : "work --task",
		   task_ref(&job->task));
	if (!approves) {
		add_option(&command, "--runtime", launch->runtime);
		add_option(&command, "--role", launch->role);
		add_option(&command, "--model", launch->model);
	}
	/* A named task has stored these. */
	if (!approves && !job->options->named)
		vec_each (claim, &launch->claims)
			add_option(&command, "--claim", *claim);
	buf_puts(&command, launch->cooperative ? " --cooperative" : "");
	buf_puts(&command,
		 job->options->no_land && job->ending != JOB_VERIFIED ? " --no-land" : "");
	buf_puts(&command, job->ending == JOB_UNCHECKED ? " --verify '<test command>'" : "");
	return buf_text(&command);
}

static void describe_plan(const struct job *job, json_t *plan)
{
	const struct launch *launch = &job->launch;

	js_put_list(plan, "checks", job->standard.rules.checks.items);
	js_put_bool(plan, "check_detected", job->detected_check != NULL);
	js_put_list(plan, "claims", job->standard.rules.claims.items);
	js_put_int(plan, "max_turns", job->options->max_turns);
	js_put_bool(plan, "lands", !job->options->no_land && job->standard.rules.checks.len);
	if (launch->program)
		launch_describe(launch, plan);
}

void job_describe(const struct job *job, json_t *described)
{
	bool landed = job->ending == JOB_LANDED;

	js_put(described, "id", job->task.id);
	js_put(described, "task", job->task.file.name);
	js_put(described, "project", job->task.file.project);
	js_put(described, "title", job->task.title);
	js_put(described, "outcome", ENDING_NAMES[job->ending]);
	js_put_bool(described, "landed", landed);
	js_put(described, "reason", job->reason);
	js_put(described, "trunk", job->landing.trunk);
	js_put(described, "commit", job->commit);
	js_put(described, "branch", job->has_branch && !landed ? job->landing.branch : NULL);
	js_put(described, "saved", job->saved);
	js_put(described, "check_output", job->ending == JOB_FAILED ? job->output : NULL);
	js_put_list(described, "runs", job->runs.items);
	js_put(described, "last_run", job->runs.len ? job->runs.items[job->runs.len - 1] : NULL);
	js_put_int(described, "output_tokens", job->output_tokens);
	js_put(described, "next", next_command(job));
	if (job->ending == JOB_PLANNED)
		describe_plan(job, js_put_object(described, "plan"));
}
