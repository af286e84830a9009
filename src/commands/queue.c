#include "team/queue.h"
#include "commands/transition_result.h"

#define SLUG_ARG(args)                                                                             \
	OPT_LINE(args, slug, "slug", NULL, "The queue", .positional = true, .required = true)
#define STEP_VIEW "{#step}step {number}/{total}: {step}\n{/}{#complete}queue complete\n{/}"

static struct datum *describe(const struct queue *q, struct datum *row)
{
	const char *step = queue_step(q);

	put_text(row, "slug", q->slug);
	put_text(row, "title", q->title);
	put_text(row, "owner", q->owner);
	put_int(row, "cursor", q->cursor);
	put_int(row, "total", (long long)q->steps.len);
	put_bool(row, "complete", !step);
	put_text(row, "halted", q->halted);
	if (step) {
		put_int(row, "number", q->cursor + 1);
		put_text(row, "step", step);
	}
	return row;
}

static bool run_add(struct ctx *c, void *queue, struct err *e)
{
	if (!queue_add(c->ws, c->actor, queue, e))
		return false;
	describe(queue, result_object(c));
	return true;
}

COMMAND(add) = {
	.path = "queue add",
	.area = AREA_PROCESS,
	.summary = "Write down steps to be taken in order",
	.example = "dacli queue add release --step \"Tag the commit\" --step \"Upload it\"",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN | DEFINES,
	UNDOABLE("Adds a queue"),
	OPTIONS(struct queue, SLUG_ARG(struct queue),
		OPT_LINES(struct queue, steps, "step", "text", "A step", .required = true),
		OPT_LINE(struct queue, title, "title", "t", "What the steps are for")),
	.run = run_add,
	.view = "{^dry_run}queue {slug} added\n{/}",
};

static bool run_list(struct ctx *c, UNUSED void *args, struct err *e)
{
	queue_list queues;

	if (!queue_load_all(c->ws, &queues, e))
		return false;
	result_array(c);
	vec_each (q, &queues)
		describe(q, push_object(c->result));
	return true;
}

COMMAND(list) = {
	.path = "queue list",
	.summary = "List the queues, and how many steps of each are done",
	.example = "dacli queue list",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	.run = run_list,
	.view = "{#.}{slug}\t{cursor}/{total}\t{title}{#halted} (halted: {halted}){/}\n{/}",
};

struct queue_args {
	const char *slug;
	struct transition_request request;
};

static bool run_next(struct ctx *c, void *parsed, struct err *e)
{
	const struct queue_args *args = parsed;
	struct queue q;

	if (!queue_load(c->ws, args->slug, &q, e) || !queue_check_running(&q, ERR_FAILED, e))
		return false;
	describe(&q, result_object(c));
	return true;
}

COMMAND(next) = {
	.path = "queue next",
	.summary = "Print a queue's next step, without executing it",
	.example = "dacli queue next closing",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct queue_args, SLUG_ARG(struct queue_args)),
	.run = run_next,
	.view = STEP_VIEW,
};

static bool run_advance(struct ctx *c, void *parsed, struct err *e)
{
	const struct queue_args *args = parsed;
	struct transition t;
	struct queue q;

	if (!queue_advance(c->ws, c->actor, args->slug, &args->request, &q, &t, e))
		return false;
	describe_transition(&t, describe(&q, result_object(c)));
	return true;
}

COMMAND(advance) = {
	.path = "queue advance",
	.summary = "Record how the current step went; a terminal failure halts the queue",
	.example = "dacli queue advance closing --key bins-emptied",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Moves or halts a queue, and adds a receipt"),
	.gate = "Only the queue's owner",
	OPTIONS(struct queue_args, SLUG_ARG(struct queue_args),
		TRANSITION_OPTIONS(struct queue_args),
		OPT_LINE(struct queue_args, request.terminal, "fail", "why",
			 "The same as --terminal")),
	.run = run_advance,
	.view = "{^dry_run}" TRANSITION_VIEW "{#halted}queue halted\n{/}{^halted}" STEP_VIEW
		"{/}{/}",
};

static bool run_rm(struct ctx *c, void *parsed, struct err *e)
{
	const struct queue_args *args = parsed;

	if (!queue_remove(c->ws, args->slug, e))
		return false;
	put_text(result_object(c), "slug", args->slug);
	return true;
}

COMMAND(rm) = {
	.path = "queue rm",
	.summary = "Remove a queue and its receipts",
	.example = "dacli queue rm closing",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN | DEFINES,
	UNDOABLE("Deletes a queue and its receipts"),
	OPTIONS(struct queue_args, SLUG_ARG(struct queue_args)),
	.run = run_rm,
	.view = "{^dry_run}queue {slug} removed\n{/}",
};
