/* The operator's side of proposals: reading them, and carrying one out. */
#include "commands/proposed_call.h"
#include "plan/mailbox.h"
#include "store/lineage.h"

static bool run_proposals(struct ctx *c, UNUSED void *args, struct err *e)
{
	const struct event_filter waiting = {.kind = PROPOSAL_EVENT, .pending = true};
	event_list events;

	if (!events_find(c->ws, &waiting, &events, e))
		return false;
	result_array(c);
	vec_each (event, &events) {
		struct call call;
		struct err unfit;

		if (!proposal_read(event, &call, &unfit)) {
			report_warning(c->report, "%s", unfit.text);
			continue;
		}

		strv marks = object_marks((struct object){event->path, &event->doc});
		struct datum *row = push_object(c->result);
		put_text(row, "id", event->id);
		put_text(row, "author", event->author);
		put_text(row, "created", event->created);
		put_list(row, "tainted", marks_origins(c->arena, &marks).items);
		put_text(row, "command", call_command_line(c->arena, &call));
	}
	return true;
}

COMMAND(proposals) = {
	.path = "proposals",
	.area = AREA_QUESTIONS,
	.summary =
		"List the definitions that agents have proposed, each as the command it would run",
	.example = "dacli proposals",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	.run = run_proposals,
	.view = "{#.}{id} by {author}{#tainted}, tainted by {.}{/}\n{command:quote}"
		"  apply:\tdacli events apply {id}\n"
		"  dismiss:\tdacli events dismiss {id} --reason <why>\n{/}{^.}no proposals\n{/}",
};

static bool find_waiting(const struct workspace *ws, const char *id, struct event *event,
			 struct err *e)
{
	const struct event_filter waiting = {
		.kind = PROPOSAL_EVENT, .id_prefix = id, .pending = true};

	return event_pick(ws, &waiting, "waiting proposal", "proposals", event, e);
}

struct settlement {
	struct txn_rider rider;
	struct event event;
};

/* The words are still the agent's, so `taint` must find them wherever they are written. */
static void pass_on_lineage(struct txn *txn, const struct event *event)
{
	const struct lineage *lineage =
		lineage_of(txn->ws, (struct object){event->path, &event->doc});

	vec_each (path, &txn->paths) {
		struct str *text = &((struct change *)map_get(&txn->staged, *path))->after.content;
		struct err no_frontmatter;
		struct doc d;

		if (text->ptr && str_ends(*path, ".md") &&
		    doc_parse(txn->ws->arena, *path, *text, &d, &no_frontmatter)) {
			lineage_store(lineage, &d);
			*text = d.text;
		}
	}
}

/* In the command's own transaction, so that no crash or race can apply a proposal twice. */
static bool settle(struct txn_rider *rider, struct txn *txn, struct err *e)
{
	struct event *event = &((struct settlement *)rider)->event;

	if (!find_waiting(txn->ws, event->id, event, e))
		return false;
	pass_on_lineage(txn, event);
	event_mark_applied(txn, event);
	return true;
}

struct apply_args {
	const char *id;
};

static bool run_apply(struct ctx *c, void *parsed, struct err *e)
{
	const struct apply_args *args = parsed;
	struct settlement settlement = {{settle}};
	struct ctx inner = *c;
	struct call call;

	if (!actor_is_root(c->actor) && !c->ws->dry_run)
		return err_set(e, ERR_REFUSED, "only " ROOT_AGENT " applies proposals; ask them");
	if (!find_waiting(c->ws, args->id, &settlement.event, e) ||
	    !proposal_read(&settlement.event, &call, e))
		return false;
	call.dry_run = c->ws->dry_run;
	c->ws->rider = &settlement.rider;

	bool ok = dispatch_within(&inner, &call, e);
	c->ws->rider = NULL;
	if (!ok) {
		e->kind = e->kind == ERR_USAGE ? ERR_FAILED : e->kind;
		return err_wrap(e, "proposal %s", settlement.event.id);
	}
	put_text(result_object(c), "id", settlement.event.id);
	put_text(c->result, "command", call_command_line(c->arena, &call));
	return true;
}

COMMAND(apply) = {
	.path = "events apply",
	.summary = "Carry out a definition that an agent proposed",
	.example = "dacli events apply 01MBBKKGZB",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Does what the proposed command does, and marks the proposal applied"),
	.gate = "Root, and the proposed command's own gates",
	OPTIONS(struct apply_args,
		OPT_LINE(struct apply_args, id, "id", NULL, "The proposal's id, or the start of it",
			 .positional = true, .required = true)),
	.run = run_apply,
	.view = "{command:quote}{^dry_run}proposal {id} applied\n{/}",
};
