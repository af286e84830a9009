#include "flow/handoff.h"

#include "commands/run_options.h"
#include "run/record.h"

#define HANDOFF_VIEW                                                                               \
	"run {run} on {task_name} was kept off its branch: {reason}\n"                             \
	"  files:\t{files}\n  saved:\t{ref} ({commit:short})\n"                                    \
	"{#consumed}  consumed:\t{consumed}\n{/}"                                                  \
	"  apply:\tgit cherry-pick {ref}\n"

struct handoff_args {
	const char *ref;
};

static bool run_show(struct ctx *c, void *parsed, struct err *e)
{
	const struct handoff_args *args = parsed;
	struct datum *described = datum_object(c->arena);
	const char *run;

	return record_find(c->ws, args->ref, &run, e) && handoff_show(c->ws, run, described, e) &&
	       result_is(c, described);
}

COMMAND(show) = {
	.path = "handoff show",
	.area = AREA_RUNS,
	.summary = "Show the work that a run saved but could not put on its task's branch",
	.example = "dacli handoff show 01MBBKKFGT",
	.traits = NEEDS_WORKSPACE,
	OPTIONS(struct handoff_args, OPT_RUN(struct handoff_args, ref, .required = true)),
	.run = run_show,
	.view = HANDOFF_VIEW,
};

static bool run_consume(struct ctx *c, void *parsed, struct err *e)
{
	const struct handoff_args *args = parsed;
	struct datum *described = datum_object(c->arena);
	const char *run;

	return record_find(c->ws, args->ref, &run, e) &&
	       handoff_consume(c->ws, c->actor, run, described, e) && result_is(c, described);
}

COMMAND(consume) = {
	.path = "handoff consume",
	.summary = "Record that you have taken over a run's saved work",
	.example = "dacli handoff consume 01MBBKKFGT",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Marks a run's saved work as taken"),
	.gate = "Root",
	OPTIONS(struct handoff_args, OPT_RUN(struct handoff_args, ref, .required = true)),
	.run = run_consume,
	.view = HANDOFF_VIEW,
};

static bool run_expand(struct ctx *c, void *parsed, struct err *e)
{
	struct claim_expansion *x = parsed;
	struct datum *described = datum_object(c->arena);

	return record_find(c->ws, x->run, &x->run, e) &&
	       claim_expand(c->ws, c->actor, x, described, e) && result_is(c, described);
}

COMMAND(expand) = {
	.path = "claim expand",
	.area = AREA_TASKS,
	.summary = "Widen a task's claim for its next run",
	.example = "dacli claim expand --task 1 --run 01MBBKKFGT --add docs --reason \"The manual "
		   "changes too\"",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Adds to a task's claims"),
	.gate = "Root, once the run has ended",
	OPTIONS(struct claim_expansion,
		OPT_TASK(struct claim_expansion, task, "task", "ref", "The task", .required = true),
		OPT_LINE(struct claim_expansion, run, "run", "id",
			 "The run that showed the need, which must have ended", .required = true),
		OPT_LIST(struct claim_expansion, added, "add", "paths", "The paths to add",
			 .required = true),
		OPT_LINE(struct claim_expansion, reason, "reason", "text", "Kept in the task's log",
			 .required = true)),
	.run = run_expand,
	.view = "{task_name} now claims {claims}\n",
};
