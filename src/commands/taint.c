#include "brief/taint.h"

#include "commands/command.h"
#include "flow/taint_report.h"

struct walk_args {
	const char *origin, *by_flag;
};

static bool run_walk(struct ctx *c, void *parsed, struct err *e)
{
	const struct walk_args *args = parsed;
	struct datum *described = datum_object(c->arena);

	if (!args->origin == !args->by_flag)
		return err_set(e, ERR_USAGE, "give one origin, such as external: or file:src/a.c");
	return taint_report(c->ws, str_or(args->origin, args->by_flag), described, e) &&
	       result_is(c, described);
}

COMMAND(walk) = {
	.path = "taint",
	.area = AREA_RUNTIMES,
	.summary = "List all that text from an origin has reached, and by which way",
	.example = "dacli taint external:",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct walk_args,
		OPT_LINE(struct walk_args, origin, "source", NULL,
			 "Any part of an origin, in any case", .positional = true),
		OPT_LINE(struct walk_args, by_flag, "origin", "o", "The same")),
	.run = run_walk,
	.view = "{#reached}{object}{#state} ({state}){/} from {_from}{#title}: {title}{/}\n{/}"
		"{^reached}nothing is known to come from {origin}\n{/}"
		"{#tree_wide}TREE-WIDE: it reaches the briefs of every project\n{/}"
		"{#_in_projects}projects: {projects}\n{/}"
		"{#_briefs}briefs of unfinished tasks: {_briefs}\n{/}"
		"this is a lower bound: text that nobody gave an origin is not seen\n",
};

struct clear_args {
	const char *object, *reason;
};

static bool run_clear(struct ctx *c, void *parsed, struct err *e)
{
	const struct clear_args *args = parsed;
	struct review review;

	if (!taint_clear(c->ws, c->actor, args->object, args->reason, &review, e))
		return false;
	put_text(result_object(c), "object", review.object);
	put_list(c->result, "origins", review.origins.items);
	put_text(c->result, "event", review.event.id);
	return true;
}

COMMAND(clear) = {
	.path = "taint clear",
	.summary = "Record that you have read a tainted object, and that agents may be given it",
	.example = "dacli taint clear 1 --reason 'Read it: an ordinary bug report'",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Adds an event that lets the object, as it is now, through the taint gate"),
	.gate = "Only the operator",
	OPTIONS(struct clear_args,
		OPT_LINE(struct clear_args, object, "object", NULL,
			 "A task's ref, or a name or id that `dacli taint` lists",
			 .positional = true, .required = true),
		OPT_LINE(struct clear_args, reason, "reason", "why", "What your review found",
			 .required = true)),
	.run = run_clear,
	.view = "{#event}{^dry_run}{object} cleared of {origins} (event {event})\n{/}{/}"
		"{^event}{object} is not tainted; nothing was recorded\n{/}",
};
