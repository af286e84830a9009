/* The commands that change what a task says, whose it is, or whether it exists. */
#include "plan/task_edit.h"

#include "commands/task_result.h"
#include "plan/decompose.h"
#include "plan/depend.h"
#include "plan/ownership.h"
#include "plan/removal.h"

struct edit_args {
	struct task *task;
	struct task_edit edit;
};

static bool run_edit(struct ctx *c, void *parsed, struct err *e)
{
	const struct edit_args *args = parsed;
	strv changes;

	if (!task_edit(c->ws, c->actor, args->task, &args->edit, &changes, e))
		return false;
	put_list(describe_task(args->task, result_object(c)), "changes", changes.items);
	return true;
}

COMMAND(edit) = {
	.path = "task edit",
	.summary = "Change a task's title, priority, criteria, check or claims",
	.example = "dacli task edit 1 --priority must --accept 'An empty list has one page'",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN | DEFINES,
	UNDOABLE("Changes a task"),
	.gate = "The task's owner or root",
	OPTIONS(struct edit_args, TASK_ARG(struct edit_args),
		OPT_LINE(struct edit_args, edit.title, "title", "text",
			 "Its title; the file and the branch keep their names"),
		OPT_CHOICE(struct edit_args, edit.priority, "priority", task_priority_names,
			   "How urgent it is"),
		OPT_LINES(struct edit_args, edit.criteria, "accept", "text", "A criterion to add"),
		OPT_NUMBER(struct edit_args, edit.number, "n", "N",
			   "The criterion, from 1, for --text or --drop"),
		OPT_LINE(struct edit_args, edit.text, "text", "text",
			 "Reword that criterion, and clear its box"),
		OPT_FLAG(struct edit_args, edit.drop, "drop", "Remove that criterion"),
		OPT_LINE(struct edit_args, edit.verify, "verify", "cmd", "Its check",
			 .defines = true),
		OPT_LIST(struct edit_args, edit.claims, "claim", "paths",
			 "Its claims, in place of the old ones", .defines = true),
		OPT_LINES(struct edit_args, edit.clear, "clear", NULL, "Remove this",
			  .choices = task_clearable_names, .defines = true)),
	.run = run_edit,
	.view = "{#changes}{.}\n{/}{^changes}nothing to change\n{/}",
};

struct change_args {
	struct task *task;
	const char *text;
	strv add, remove;
	bool force;
};

static bool run_estimate(struct ctx *c, void *parsed, struct err *e)
{
	const struct change_args *args = parsed;
	struct estimate estimate;

	if (!task_set_estimate(c->ws, c->actor, args->task, args->text, args->force, e))
		return false;
	task_estimate(args->task, &estimate);
	put_real(describe_task(args->task, result_object(c)), "expected",
		 estimate_expected(&estimate));
	return true;
}

COMMAND(estimate) = {
	.path = "task estimate",
	.summary = "Size a task",
	.example = "dacli task estimate 1 --estimate 1,2,5",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Sets a task's estimate"),
	.gate = "Only the task's owner, or root with --force",
	OPTIONS(struct change_args, TASK_ARG(struct change_args),
		OPT_LINE(struct change_args, text, "estimate", "o,m,p",
			 "Optimistic, probable and pessimistic size", .required = true),
		OPT_FLAG(struct change_args, force, "force",
			 "As root, take it over from its owner")),
	.run = run_estimate,
	.view = CHANGED_OR_PROPOSED(" is estimated at {expected:.1}"),
};

static bool run_depend(struct ctx *c, void *parsed, struct err *e)
{
	const struct change_args *args = parsed;
	const char *proposal = NULL;

	if (!task_depend(c->ws, c->actor, args->task, &args->add, &args->remove, &proposal, e))
		return false;
	describe_task_change(c, args->task, proposal);
	put_list(c->result, "depends_on", doc_list(&args->task->doc, "depends_on").items);
	put_list(c->result, TEXT_ONLY "names", depend_names(c->ws, args->task).items);
	return true;
}

COMMAND(depend) = {
	.path = "task depend",
	.summary = "Change what a task waits for, or propose to",
	.example = "dacli task depend 2 --add 1",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS | HAS_DRY_RUN,
	UNDOABLE("Changes a task's dependencies"),
	.gate = "Anyone but the task's owner leaves an event for `sync`",
	OPTIONS(struct change_args, TASK_ARG(struct change_args),
		OPT_LIST(struct change_args, add, "add", "ref[:TYPE]",
			 "A task that comes first; TYPE is FS, SS, FF or SF"),
		OPT_LIST(struct change_args, remove, "remove", "ref[:TYPE]",
			 "An edge to remove; without TYPE, all to that task")),
	.run = run_depend,
	.view = CHANGED_OR_PROPOSED(" depends on {_names}{^_names}nothing{/}"),
};

static bool run_takeover(struct ctx *c, void *parsed, struct err *e)
{
	const struct change_args *args = parsed;

	if (!task_takeover(c->ws, c->actor, args->task, args->text, args->force, e))
		return false;
	put_text(describe_task(args->task, result_object(c)), "owner", task_owner(args->task));
	return true;
}

COMMAND(takeover) = {
	.path = "task takeover",
	.summary = "As root, take an unfinished task from an owner that is gone",
	.example = "dacli task takeover 1 --force --reason 'Its agent crashed'",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Sets a task's owner"),
	.gate = "Root, with --force",
	OPTIONS(struct change_args, TASK_ARG(struct change_args),
		OPT_LINE(struct change_args, text, "reason", "text", "Kept in its log",
			 .required = true),
		OPT_FLAG(struct change_args, force, "force", "Confirm it")),
	.run = run_takeover,
	.view = CHANGED_OR_PROPOSED(" belongs to {owner}"),
};

static bool run_rm(struct ctx *c, void *parsed, struct err *e)
{
	const struct change_args *args = parsed;

	return task_remove(c->ws, c->actor, args->task, args->force, e) &&
	       describe_task_change(c, args->task, NULL);
}

COMMAND(rm) = {
	.path = "task rm",
	.summary = "Remove a task that nothing refers to",
	.example = "dacli task rm 2",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Deletes a task"),
	.gate = "Nothing refers to it; --force if it has a history",
	OPTIONS(struct change_args, TASK_ARG(struct change_args),
		OPT_FLAG(struct change_args, force, "force",
			 "Even if it is active or done, or has a log")),
	.run = run_rm,
	.view = CHANGED_OR_PROPOSED(" is removed"),
};

#define REGROUPING_OPTIONS                                                                         \
	OPTIONS(struct change_args, TASK_ARG(struct change_args),                                  \
		OPT_LINE(struct change_args, text, "apply", "id",                                  \
			 "Carry out the plan that --dry-run showed", .privileged = true))
#define REGROUPING_VIEW(command, child)                                                            \
	"{#children}" child "\n{/}"                                                                \
	"{#dry_run}next: dacli task " command " {ref} --apply {plan}\n{/}"                         \
	"{^dry_run}{ref} is now the aggregate of these\n{/}"

static bool regroup(struct ctx *c, const struct change_args *args,
		    bool (*operation)(struct workspace *, const struct regrouping *, struct err *),
		    struct err *e)
{
	const struct regrouping r = {c->actor, args->task, args->text, datum_object(c->arena)};

	if (!operation(c->ws, &r, e))
		return false;
	c->result = r.plan;
	return true;
}

static bool run_aggregate(struct ctx *c, void *args, struct err *e)
{
	return regroup(c, args, task_aggregate, e);
}

COMMAND(aggregate) = {
	.path = "task aggregate",
	.summary = "Make a parent a milestone that closes when its children have landed",
	.example = "dacli task aggregate 1 --apply PLAN_ID",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS | HAS_DRY_RUN,
	UNDOABLE("With --apply, makes a task an aggregate"),
	.gate = "The plan is still the one that was shown",
	REGROUPING_OPTIONS,
	.run = run_aggregate,
	.view = REGROUPING_VIEW("aggregate", "{name}\t{status}"),
};

static bool run_decompose(struct ctx *c, void *args, struct err *e)
{
	return regroup(c, args, task_decompose, e);
}

COMMAND(decompose) = {
	.path = "task decompose",
	.summary = "Split a large task into one child for each criterion",
	.example = "dacli task decompose 1 --apply PLAN_ID",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS | HAS_DRY_RUN,
	UNDOABLE("With --apply, adds tasks below a task"),
	.gate = "The plan is still the one that was shown",
	REGROUPING_OPTIONS,
	.run = run_decompose,
	.view = REGROUPING_VIEW("decompose", "{name}\tclaims {claims}"),
};
