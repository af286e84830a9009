#include "commands/delivery_options.h"
#include "flow/endorsement.h"
#include "plan/proposal.h"

struct accept_args {
	struct task *task;
	struct delivery how;
	const char *proposal;
	bool all, defer_landing;
};

#define ACCEPTANCE_OPTS                                                                            \
	DELIVERY_OPTS(struct accept_args, how),                                                    \
		OPT_FLAG(struct accept_args, how.allow_unlanded, "allow-unlanded",                 \
			 "Close it although trunk lacks its branch", .privileged = true),          \
		OPT_FLAG(struct accept_args, defer_landing, "defer-landing",                       \
			 "The same, for `integrate` or `ship` to land later", .privileged = true), \
		OPT_UNOBSERVABLE(struct accept_args, how),                                         \
		OPT_FLAG(struct accept_args, how.force, "force",                                   \
			 "As root, adopt a task whose owner is gone", .privileged = true)

static struct delivery *as_acceptance(struct accept_args *args)
{
	args->how.accepts = true;
	args->how.allow_unlanded |= args->defer_landing;
	return &args->how;
}

static bool ask_owner(struct ctx *c, struct task *t, struct err *e)
{
	auto_txn struct txn txn = {0};

	if (!task_begin(c->ws, &txn, t, e))
		return false;

	struct event event = propose_acceptance(&txn, c->actor, t, "its criteria hold");
	if (!txn_commit(&txn, e))
		return false;
	put_text(result_object(c), "task", t->file.name);
	put_text(c->result, "proposal", event.id);
	return true;
}

static bool run_accept(struct ctx *c, void *parsed, struct err *e)
{
	struct accept_args *args = parsed;
	auto_runner struct runner runner = runner_for(c);
	task_list tasks = {args->task, 1};

	if (args->all == (args->task != NULL))
		return err_set(e, ERR_USAGE, "give a task or --all");
	if (args->defer_landing && args->how.require_verify)
		return err_set(e, ERR_USAGE, "give --defer-landing or --require-verify, not both");
	if (args->how.force && !actor_is_root(c->actor))
		return err_set(e, ERR_REFUSED, "only root can adopt a task; leave out --force");
	if (args->task && !args->how.force && !actor_may_change(c->actor, task_owner(args->task)))
		return ask_owner(c, args->task, e);
	if (args->all && !delivery_choose(c->ws, NULL, NULL, CHOOSE_PROPOSED, &tasks, e))
		return false;
	if (!tasks.len)
		report_step(c->report, "no task is proposed as done");
	return show_tasks(c, deliver(&runner, as_acceptance(args), &tasks, result_object(c), e));
}

COMMAND(accept_command) = {
	.path = "accept",
	.area = AREA_LANDING,
	.summary = "Check a task's work, vouch for its criteria and close it",
	.example = "dacli accept 2 --verify true --defer-landing",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS | HAS_DRY_RUN,
	UNDOABLE("Runs the checks, ticks every criterion and closes the task"),
	.gate = "The task's owner, and anyone else only proposes; its checks must pass, and trunk "
		"must have its branch",
	OPTIONS(struct accept_args,
		OPT_TASK(struct accept_args, task, "task", NULL, "The task", .positional = true),
		OPT_FLAG(struct accept_args, all, "all", "Every task that is proposed as done",
			 .privileged = true),
		OPT_FLAG(struct accept_args, how.require_verify, "require-verify",
			 "Refuse a task that has no check"),
		OPT_FLAG(struct accept_args, how.require_independent, "require-independent",
			 "Refuse a task that you were the last to claim"),
		ACCEPTANCE_OPTS),
	.run = run_accept,
	.view = DELIVERY_VIEW "{#proposal}{task}: proposed to its owner ({proposal:short})\n{/}",
};

static bool run_propose(struct ctx *c, void *parsed, struct err *e)
{
	const struct accept_args *args = parsed;
	struct datum *described = datum_object(c->arena);
	struct runner runner = runner_for(c);

	return runner_find_parent(&runner, c->request, e) &&
	       endorsement_propose(&runner, c->shell, args->task, args->how.verify, described, e) &&
	       result_is(c, described);
}

COMMAND(accept_propose_command) = {
	.path = "accept propose",
	.summary = "As a reviewer in a run, propose accepting exactly the commit that you saw",
	.example = "dacli accept propose 1 --verify true",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	IRREVERSIBLE("Executes a command in the caller's own sandbox, and appends an event",
		     "it is part of a run; dismiss the event instead"),
	.gate = "A read-only agent in a run on the task, whose checkout holds its branch",
	OPTIONS(struct accept_args,
		OPT_TASK(struct accept_args, task, "task", NULL, "The task", .positional = true,
			 .required = true),
		OPT_LINE(struct accept_args, how.verify, "verify", "cmd",
			 "A command that must pass in your checkout", .required = true)),
	.run = run_propose,
	.view = "{task}: proposed {proposal} at {commit:short}\n  for its owner:\t{next}\n",
};

static bool run_apply(struct ctx *c, void *parsed, struct err *e)
{
	struct accept_args *args = parsed;
	auto_runner struct runner runner = runner_for(c);

	return show_tasks(c, endorsement_apply(&runner, as_acceptance(args), args->task,
					       args->proposal, result_object(c), e));
}

COMMAND(accept_apply_command) = {
	.path = "accept apply",
	.summary = "Accept a task on a reviewer's proposal, if nothing has changed since",
	.example = "dacli accept apply 1 --proposal ap-0123456789abcdef01234567",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Runs the checks, ticks every criterion and closes the task"),
	.gate = "The task's owner; the commit and the criteria must be those that were reviewed",
	OPTIONS(struct accept_args,
		OPT_TASK(struct accept_args, task, "task", NULL, "The task", .positional = true,
			 .required = true),
		OPT_LINE(struct accept_args, proposal, "proposal", "id",
			 "What `accept propose` printed", .required = true),
		ACCEPTANCE_OPTS),
	.run = run_apply,
	.view = DELIVERY_VIEW,
};
