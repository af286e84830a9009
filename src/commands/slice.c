#include "plan/slice.h"

#include "commands/task_result.h"

static struct datum *describe_slice(const struct task *parent, const struct task *slice,
				    struct datum *row)
{
	describe_task(slice, row);
	put_text(row, "slice",
		 str_format(slice->doc.arena, "%s/g%d", task_ref(parent), slice_number(slice)));
	put_bool(row, "optional", slice_is_optional(slice));
	return row;
}

static bool run_add(struct ctx *c, void *parsed, struct err *e)
{
	const struct slice_draft *draft = parsed;
	struct task slice;
	bool reused;

	if (!slice_add(c->ws, c->actor, draft, &slice, &reused, e))
		return false;
	put_bool(describe_slice(draft->parent, &slice, result_object(c)), "reused", reused);
	return true;
}

COMMAND(add) = {
	.path = "slice add",
	.summary = "Split off a part of a task that lands on its own",
	.example = "dacli slice add --task 1 --title 'Parse the flag' --accept 'It is in --help'",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Adds a task below a task, which then waits for it"),
	.gate = "Root",
	OPTIONS(struct slice_draft,
		OPT_TASK(struct slice_draft, parent, "task", "ref", "The whole", .required = true),
		OPT_LINE(struct slice_draft, title, "title", "text",
			 "The part; the same title again is the same slice", .required = true),
		OPT_LINES(struct slice_draft, criteria, "accept", "text", "A criterion",
			  .required = true),
		OPT_LINE(struct slice_draft, verify, "verify", "cmd", "Its check"),
		OPT_FLAG(struct slice_draft, optional, "optional",
			 "Let the whole close without it")),
	.run = run_add,
	.view = "{slice} is " TASK_NAME "{#reused}, which was there already{/}\n",
};
