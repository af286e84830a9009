#include "plan/slice.h"

#include "commands/task_result.h"
#include "github/slice_pulls.h"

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
	.area = AREA_TASKS,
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

static bool run_reconcile(struct ctx *c, void *parsed, struct err *e)
{
	const struct task *parent = ((const struct slice_draft *)parsed)->parent;
	auto_gh struct gh gh = {c->ws};
	task_list slices;

	if (!slices_reconcile(&gh, c->actor, parent, &slices, e))
		return false;

	struct datum *rows = put_array(result_object(c), "slices");
	vec_each (slice, &slices) {
		struct datum *row = describe_slice(parent, slice, push_object(rows));
		int number;

		if (str_to_int(str_of(doc_get(&slice->doc, SLICE_PR_KEY)), &number))
			put_int(row, "pull", number);
		put_text(row, "head_sha", doc_get(&slice->doc, SLICE_HEAD_KEY));
		put_text(row, "merge_sha", doc_get(&slice->doc, SLICE_MERGE_KEY));
	}
	return true;
}

COMMAND(reconcile) = {
	.path = "slice reconcile",
	.summary = "Record the pull request of each of a task's slices, as GitHub has it",
	.example = "dacli slice reconcile --task 1",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Sets each slice's pull request, head and merge commit"),
	.gate = "Root",
	OPTIONS(struct slice_draft,
		OPT_TASK(struct slice_draft, parent, "task", "ref", "The whole", .required = true)),
	.run = run_reconcile,
	.view = "{#slices}{slice}\t" TASK_NAME "\t{status}\t{^pull}no pull request{/}"
		"{#pull}#{pull} at {head_sha:short}, {^merge_sha}open{/}{/}"
		"{#merge_sha}merged as {merge_sha:short}{/}\n{/}",
};
