#include "flow/work.h"

#include <stdio.h>
#include <unistd.h>

#include "commands/delivery_options.h"
#include "commands/job_result.h"
#include "flow/sizing.h"

static bool took_any(const struct ctx *c)
{
	return datum_get(c->result, str_of("tasks"))->len > 0;
}

struct work_args {
	struct work_request request;
};

static bool ask_at_terminal(void *context, const char *question)
{
	const struct ctx *c = context;
	char line[16];

	report_step(c->report, "%s [y/N]", question);
	return fgets(line, sizeof(line), stdin) && (str_is_nocase(str_trim(str_of(line)), "y") ||
						    str_is_nocase(str_trim(str_of(line)), "yes"));
}

/* Whoever answers must have seen the text, which goes to stderr. */
static void prepare_for_issue(struct ctx *c, struct work_request *request)
{
	struct job_options *options = &request->options;
	bool is_attended = !c->output.is_json && isatty(STDIN_FILENO) && isatty(STDERR_FILENO);

	request->consent =
		(struct consent){is_attended ? ask_at_terminal : NULL, c, options->launch.force};
	options->by_pr = !options->no_land;
	options->launch.force |= c->ws->dry_run; /* the plan is the one that follows a yes */
}

static bool run_work(struct ctx *c, void *parsed, struct err *e)
{
	struct work_args *args = parsed;
	struct work_request *request = &args->request;
	struct job_options *options = &request->options;
	auto_runner struct runner runner = runner_for(c);

	if (request->title && request->task_refs.len)
		return err_set(e, ERR_USAGE, "give a title or --task, not both");
	if (request->issue && (request->title || request->task_refs.len))
		return err_set(e, ERR_USAGE, "--issue stands for a title or --task; drop that");
	if (options->no_land && (options->by_pr || options->merges))
		return err_set(e, ERR_USAGE,
			       "--no-land rules out a pull request; drop one of them");
	if (request->issue)
		prepare_for_issue(c, request);
	options->named = request->title || request->task_refs.len || request->issue;
	if (options->criteria.len && !options->named)
		return err_set(e, ERR_USAGE, "--accept needs a title or --task");
	if (options->launch.runtime && strchr(options->launch.runtime, ',')) {
		options->runtimes = strv_split(c->arena, options->launch.runtime, ',');
		if (options->runtimes.len)
			options->launch.runtime = options->runtimes.items[0];
	}
	options->launch.patient = true;
	options->launch.grant = grant_names[GRANT_RW];
	if (!options->max_turns)
		options->max_turns = launch_default_turns(c->ws, &options->launch);

	if (!show_tasks(c, work(&runner, request, result_object(c), e)))
		return false;
	if (!took_any(c))
		report_step(c->report, "nothing is ready; see what waits for you with `dacli "
				       "watch`, or file a task with `dacli work \"<what to do>\"`");
	return true;
}

COMMAND(work_command) = {
	.path = "work",
	.area = AREA_WORK,
	.summary = "Have an agent do a task or the backlog, check the result and land it",
	.example = "dacli work 'Fix the off-by-one in the pager' --verify 'make test'",
	.traits = MAKES_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE_EXCEPT("Runs agents and checks, closes tasks, and moves trunk",
			"the tokens spent, and whatever an agent sent over the network"),
	.gate = "A sandbox, the role's limits, and a brief that is not tainted; only verified work "
		"lands",
	OPTIONS(struct work_args,
		OPT_LINE(struct work_args, request.title, "title", NULL,
			 "What to do; without it or --task, the ready backlog", .positional = true,
			 .joins_rest = true),
		OPT_LIST(struct work_args, request.task_refs, "task", "ref",
			 "A task that is already filed"),
		OPT_NUMBER(struct work_args, request.issue, "issue", "N",
			   "An issue on GitHub, to take to a pull request"),
		OPT_LINE(struct work_args, request.options.verify, "verify", "cmd",
			 "The check that must pass; detected if none is given or stored"),
		OPT_LINES(struct work_args, request.options.criteria, "accept", "text",
			  "A criterion that the agent must attest"),
		LAUNCH_OPTS(struct work_args, request.options.launch),
		OPT_FORCE(struct work_args, request.options.launch),
		OPT_LINE(struct work_args, request.project, "project", "p",
			 "The project, if there are several"),
		OPT_NUMBER(struct work_args, request.width, "width", "N",
			   "The most agents at once; 1 by default"),
		OPT_NUMBER(struct work_args, request.options.attempts, "attempts", "N",
			   "Race N agents at each task, taking --runtime a,b in rotation"),
		OPT_REVIEW(struct work_args, request.options),
		OPT_NUMBER(struct work_args, request.options.max_turns, "max-turns", "N",
			   "Agent turns per task; 3 by default"),
		OPT_DURATION(struct work_args, request.options.launch.timeout_s, "timeout", "s",
			     "Time limit for each turn and each check; 30m by default"),
		OPT_BY_PR(struct work_args, request.options),
		OPT_MERGES(struct work_args, request.options),
		OPT_FLAG(struct work_args, request.options.no_land, "no-land",
			 "Stop once the work is verified on its branch")),
	.run = run_work,
	.view = JOBS_VIEW SUMMARY_VIEW,
};

struct supervise_args {
	struct task *task;
	struct job_options options;
	bool advise;
};

static bool run_supervise(struct ctx *c, void *parsed, struct err *e)
{
	struct supervise_args *args = parsed;
	auto_runner struct runner runner = runner_for(c);
	struct datum *advice = datum_object(c->arena);

	if (!args->task)
		return err_set(e, ERR_USAGE, "--task is missing");
	args->options.launch.patient = true;
	if (args->advise)
		return sizing_describe(c->ws, c->actor, args->task, &args->options.launch, advice,
				       e) &&
		       result_is(c, advice);
	if (!args->options.max_turns)
		args->options.max_turns = launch_default_turns(c->ws, &args->options.launch);
	return show_tasks(c, supervise(&runner, args->task, &args->options, result_object(c), e));
}

COMMAND(supervise_command) = {
	.path = "supervise",
	.area = AREA_WORK,
	.summary = "Correct one agent, turn by turn, until its task is done",
	.example = "dacli supervise --task 1 --grant rw --max-turns 5",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE_EXCEPT("Runs an agent and checks, closes the task, and moves trunk",
			"the tokens spent, and whatever an agent sent over the network"),
	.gate = "A sandbox, the role's limits, and a brief that is not tainted; only verified work "
		"lands",
	OPTIONS(struct supervise_args,
		OPT_TASK(struct supervise_args, task, "ref", NULL, "The task", .positional = true),
		OPT_TASK(struct supervise_args, task, "task", "ref", "The same, as a flag"),
		OPT_NUMBER(struct supervise_args, options.max_turns, "max-turns", "N",
			   "The most turns that it gets; 3 by default"),
		OPT_DURATION(struct supervise_args, options.launch.timeout_s, "timeout", "s",
			     "Time limit for each turn and each check; 30m by default"),
		SPAWN_OPTS(struct supervise_args, options.launch),
		OPT_ADVISE(struct supervise_args)),
	.run = run_supervise,
	.view = JOBS_VIEW SIZING_VIEW,
};

struct approve_args {
	struct task *task;
	struct job_options options;
};

static bool run_approve(struct ctx *c, void *parsed, struct err *e)
{
	const struct approve_args *args = parsed;
	auto_runner struct runner runner = runner_for(c);

	if (doc_get(&args->task->doc, HELD_INTO_KEY))
		c->view = DELIVERY_VIEW;

	return show_tasks(c, approve(&runner, args->task, &args->options, result_object(c), e));
}

COMMAND(approve_command) = {
	.path = "approve",
	.area = AREA_WORK,
	.summary = "Approve a change that was held for touching protected files, and land it",
	.example = "dacli approve 1",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Runs the checks, closes the task, and moves trunk"),
	.gate = "The task's owner; only verified work lands",
	OPTIONS(struct approve_args,
		OPT_TASK(struct approve_args, task, "task", NULL, "The task that is waiting",
			 .positional = true, .required = true),
		OPT_FLAG(struct approve_args, options.no_land, "no-land",
			 "Stop once it is verified on its branch"),
		OPT_COOPERATIVE(struct approve_args, options.launch)),
	.run = run_approve,
	.view = JOBS_VIEW,
};
