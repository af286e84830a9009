#include "commands/event_result.h"
#include "commands/proposed_call.h"
#include "plan/dismissal.h"
#include "plan/proposal.h"

enum {
	DEFAULT_LIMIT = 20
};

#define TARGET "{target}{^target}-{/}"

static bool list_events(struct ctx *c, const event_list *events, bool newest_first, struct err *e)
{
	struct task_finder finder = task_finder_for(c->ws);
	struct task_lookup *subjects;

	if (!events_locate(&finder, events, &subjects, e))
		return false;
	result_array(c);
	for (size_t n = 0; n < events->len; n++) {
		size_t i = newest_first ? events->len - 1 - n : n;

		describe_event(&events->items[i], subjects[i].file, push_object(c->result));
	}
	return true;
}

static bool run_tail(struct ctx *c, void *parsed, struct err *e)
{
	struct event_filter *filter = parsed;
	event_list events;

	filter->newest = filter->newest ? filter->newest : DEFAULT_LIMIT;
	return events_find(c->ws, filter, &events, e) && list_events(c, &events, true, e);
}

COMMAND(tail) = {
	.path = "events tail",
	.area = AREA_QUESTIONS,
	.summary = "List the latest events, newest first",
	.example = "dacli events tail --limit 5",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct event_filter,
		OPT_NUMBER(struct event_filter, newest, "limit", "N", "How many; 20 by default")),
	.run = run_tail,
	.view = "{#.}{id}\t{kind}\t{author}\t" TARGET "\t{#pending}(pending) {/}{_gist}\n{/}",
};

/* Whose command the event is waiting for. */
static const char *authorization(struct arena *a, const struct event *event, const struct task *t)
{
	if (str_equal(event->kind, "help"))
		return "answer";
	if (str_equal(event->kind, PROPOSAL_EVENT))
		return "apply:" ROOT_AGENT;
	return str_format(a, "%s:%s", proposal_awaits_acceptance(event) ? "accept" : "sync",
			  str_or(t ? task_owner(t) : NULL, "any-writer"));
}

static bool run_pending(struct ctx *c, UNUSED void *args, struct err *e)
{
	struct task_finder finder = task_finder_for(c->ws);
	event_list events;

	if (!events_find(c->ws, &(struct event_filter){.pending = true}, &events, e))
		return false;
	result_array(c);
	vec_each (event, &events) {
		const struct task *t = task_finder_get(&finder, event->about);

		put_text(describe_event(event, t ? &t->file : NULL, push_object(c->result)),
			 "authorization", authorization(c->arena, event, t));
	}
	proposals_mention(c);
	return true;
}

COMMAND(pending) = {
	.path = "events pending",
	.summary = "List the events that are waiting, and for whom",
	.example = "dacli events pending",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	.run = run_pending,
	.view = "{#.}{id} actor={author} action={kind} target=" TARGET
		" authorization={authorization}\n{/}{^.}no pending events\n{/}",
};

struct dismiss_args {
	const char *id, *reason;
};

static bool run_dismiss(struct ctx *c, void *parsed, struct err *e)
{
	const struct dismiss_args *args = parsed;
	struct dismissal dismissal;

	if (!event_dismiss(c->ws, c->actor, args->id, args->reason, &dismissal, e))
		return false;
	put_text(result_object(c), "id", dismissal.target.id);
	put_bool(c->result, "repeated", dismissal.repeated);
	return true;
}

COMMAND(dismiss) = {
	.path = "events dismiss",
	.summary = "Set a pending event aside without applying it",
	.example = "dacli events dismiss 01MBBKKGZB --reason 'Already out of plan'",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS | HAS_DRY_RUN,
	UNDOABLE("Appends a dismissal"),
	.gate = "The event's author, its task's owner, or root",
	OPTIONS(struct dismiss_args,
		OPT_LINE(struct dismiss_args, id, "id", NULL, "The event's id, or the start of it",
			 .positional = true, .required = true),
		OPT_LINE(struct dismiss_args, reason, "reason", "why", "Kept in the event log",
			 .required = true)),
	.run = run_dismiss,
	.view = "{^dry_run}event {id} {#repeated}was already {/}dismissed\n{/}",
};

struct catchup_args {
	struct catchup wanted;
	struct project *project;
	struct task *task;
};

static bool run_catchup(struct ctx *c, void *parsed, struct err *e)
{
	struct catchup_args *args = parsed;
	event_list events;

	args->wanted.project = args->project ? args->project->slug : NULL;
	args->wanted.task = args->task;
	return events_catch_up(c->ws, &args->wanted, &events, e) &&
	       list_events(c, &events, false, e);
}

COMMAND(catchup_command) = {
	.path = "catchup",
	.area = AREA_NOTES,
	.summary = "List what others have found, claimed and blocked, oldest first",
	.example = "dacli catchup --since 30m",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct catchup_args,
		OPT_DURATION(struct catchup_args, wanted.since_s, "since", "dur",
			     "Only this far back"),
		OPT_PROJECT(struct catchup_args, project, "project", "p", "Only this project's"),
		OPT_TASK(struct catchup_args, task, "about", "ref", "Only those about this task"),
		OPT_LINE(struct catchup_args, wanted.except_author, "mine", "agent",
			 "Leave out this agent's own")),
	.run = run_catchup,
	.view = "{#.}{created} {kind} by {author}{#target} on {target}{/}\n{body:quote}{/}"
		"{^.}nothing new\n{/}",
};
