#include "undo/undo.h"

#include "commands/command.h"

enum {
	OPERATIONS_SHOWN = 20
};

struct undo_args {
	int op, limit;
};

static bool run_history(struct ctx *c, void *parsed, struct err *e)
{
	const struct undo_args *args = parsed;
	size_t limit = args->limit ? (size_t)args->limit : OPERATIONS_SHOWN;
	const struct past_op *only = NULL;
	struct history h;

	if (!history_load(c->ws, &h, e) || (args->op && !history_find(&h, args->op, &only, e)))
		return false;
	result_array(c);
	for (size_t i = h.ops.len; i-- > 0 && c->result->len < limit;) {
		if (only && h.ops.items[i] != only)
			continue;

		struct datum *row = push_object(c->result);
		past_op_describe(h.ops.items[i], row);
		if (only)
			past_op_list_changes(c->arena, only, put_array(row, "changes"));
	}
	return true;
}

COMMAND(history) = {
	.path = "history",
	.area = AREA_TIDYING,
	.summary = "List the operations that changed the workspace, the newest first",
	.example = "dacli history",
	.traits = MAKES_WORKSPACE, /* so that it works once `init` is undone */
	OPTIONS(struct undo_args,
		OPT_NUMBER(struct undo_args, op, "op", NULL, "Show one, with all that it changed",
			   .positional = true),
		OPT_NUMBER(struct undo_args, limit, "limit", "N",
			   "How many to list; 20 by default")),
	.run = run_history,
	.view = "{#.}{op}\t{time}\t{actor}\t{command}{#landed} (landed {landed:short}){/}"
		"{#undone_by} (undone by {undone_by}){/}"
		"{#irreversible} (cannot be undone){/}\n{#changes}  {.}\n{/}{/}",
};

static bool run_undo(struct ctx *c, void *parsed, struct err *e)
{
	const struct undo_args *args = parsed;
	const struct past_op *undone;

	if (!undo(c->ws, c->actor, args->op, &undone, e))
		return false;
	put_int(result_object(c), "undone", undone->op.number);
	put_text(c->result, "command", undone->op.command);
	if (!c->ws->dry_run)
		put_int(c->result, "op", c->ws->operation->number);
	return true;
}

COMMAND(undo_command) = {
	.path = "undo",
	.area = AREA_TIDYING,
	.summary = "Take back your latest operation, or the one named",
	.example = "dacli undo",
	.traits = MAKES_WORKSPACE | HAS_DRY_RUN,
	UNDOABLE("Reverses an operation: its files, and any landing, branch or worktree"),
	.gate = "The operation's actor, or root; nothing later may build on it",
	OPTIONS(struct undo_args, OPT_NUMBER(struct undo_args, op, "op", NULL,
					     "Its number in `dacli history`", .positional = true)),
	.run = run_undo,
	.view = "{#dry_run}would undo {undone}: {command}\n{/}"
		"{^dry_run}undid {undone}: {command}\n`dacli undo {op}` reverses this\n{/}",
};
