#include "commands/launch_options.h"
#include "commands/task_result.h"
#include "flow/standing.h"
#include "land/finish.h"
#include "land/tick.h"
#include "plan/proposal.h"
#include "plan/task_create.h"
#include "plan/task_status.h"
#include "store/event_query.h"
#include "store/task_finder.h"

struct add_args {
	struct project *project;
	struct task_draft draft;
};

static bool run_add(struct ctx *c, void *parsed, struct err *e)
{
	const struct add_args *args = parsed;
	struct task t;

	if (!task_create(c->ws, c->actor, args->project->slug, &args->draft, &t, e))
		return false;
	task_warn_of_wording(c->ws, &t);
	describe_task(&t, result_object(c));
	return true;
}

COMMAND(add) = {
	.path = "task add",
	.area = AREA_TASKS,
	.summary = "File a task",
	.example = "dacli task add 'Show the last page' --verify 'make test' --claim src/pager.c",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS | HAS_DRY_RUN,
	UNDOABLE("Adds a task"),
	OPTIONS(struct add_args,
		OPT_LINE(struct add_args, draft.title, "title", NULL, "What is to be done",
			 .positional = true, .joins_rest = true, .required = true),
		OPT_PROJECT(struct add_args, project, "project", "p",
			    "Its project, if there are several", .required = true,
			    .makes_first = true),
		OPT_LINES(struct add_args, draft.criteria, "accept", "text",
			  "An acceptance criterion"),
		OPT_LINE(struct add_args, draft.verify, "verify", "cmd",
			 "A check that its change must pass", .defines = true),
		OPT_LIST(struct add_args, draft.claims, "claim", "paths",
			 "The only paths that its change may touch", .defines = true),
		OPT_CHOICE(struct add_args, draft.priority, "priority", task_priority_names,
			   "How urgent it is; tasks with none come last"),
		OPT_LINE(struct add_args, draft.estimate, "estimate", "o,m,p",
			 "Optimistic, probable and pessimistic size"),
		OPT_TEXT(struct add_args, draft.so_that, "so-that", "why",
			 "What it makes possible"),
		OPT_TEXT(struct add_args, draft.context, "context", "text",
			 "What the agent should know"),
		OPT_LINE(struct add_args, draft.parent, "parent", "ref",
			 "The task that it is part of"),
		OPT_LIST(struct add_args, draft.depends_on, "depends-on", "ref[:TYPE]",
			 "A task that comes first; TYPE is FS, SS, FF or SF"),
		OPT_LINE(struct add_args, draft.origin, "origin", "o",
			 "Where its text came from, such as external:a-customer"),
		OPT_FLAG(struct add_args, draft.allow_near_duplicate, "force",
			 "File it even if it looks like another task")),
	.run = run_add,
	.view = "{^dry_run}task " TASK_NAME " created ({id})\n{/}",
};

struct list_args {
	struct project *project;
	const char *status;
};

static bool run_list(struct ctx *c, void *parsed, struct err *e)
{
	const struct list_args *args = parsed;
	unsigned statuses =
		args->status ? TASK_IN(str_index(task_status_names, args->status)) : TASK_ANY;
	task_summary_list tasks;

	if (!task_summaries(c->ws, args->project ? args->project->slug : NULL, statuses, &tasks, e))
		return false;
	result_array(c);
	vec_each (t, &tasks)
		describe_task_summary(t, push_object(c->result));
	return true;
}

COMMAND(list) = {
	.path = "task list",
	.summary = "List tasks",
	.example = "dacli task list --status open",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct list_args,
		OPT_PROJECT(struct list_args, project, "project", "p", "Only this project's"),
		OPT_CHOICE(struct list_args, status, "status", task_status_names,
			   "Only those with this status")),
	.run = run_list,
	.view = "{#.}{project}\t" TASK_NAME "\t{status}\t{priority}{^priority}-{/}\t"
		"[{acceptance_done}/{acceptance_total}]\t{title}\n{/}",
};

struct task_args {
	struct task *task;
	struct tick_request tick;
	const char *by, *reason;
	bool all, allow_unverified, cooperative;
};

/* On stderr, since stdout is the file. */
static bool mention_endorsements(const struct ctx *c, const struct task *t, struct err *e)
{
	const struct event_filter filter = {.kind = "comment", .task = t, .pending = true};
	event_list comments = {0};

	/* Only an agent in a run makes one, so most tasks need no look at the events. */
	if (t->file.status != TASK_DONE && strstr(t->doc.text.ptr, " claimed by ") &&
	    !events_find(c->ws, &filter, &comments, e))
		return false;

	struct datum *ids = put_array(c->result, "proposals");
	vec_each (comment, &comments) {
		const char *id = proposal_endorsement_id(c->arena, comment);

		if (!id)
			continue;
		put_text(ids, NULL, id);
		report_step(c->report, "%s proposes to accept it; see `%s`", comment->author,
			    proposal_endorsement_command(t, id));
	}
	return true;
}

static bool run_show(struct ctx *c, void *parsed, struct err *e)
{
	const struct task *t = ((struct task_args *)parsed)->task;
	put_text(describe_task(t, result_object(c)), "owner", task_owner(t));
	put_text(c->result, "verify", doc_get(&t->doc, "verify"));
	put_list(c->result, "claims", doc_list(&t->doc, "claims").items);
	put_list(c->result, "depends_on", doc_list(&t->doc, "depends_on").items);

	describe_criteria(t, put_array(c->result, "acceptance"));
	put_text(c->result, "file", str_without_bom(t->doc.text).ptr);
	return mention_endorsements(c, t, e);
}

COMMAND(show) = {
	.path = "task show",
	.summary = "Print a task",
	.example = "dacli task show 1",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct task_args, TASK_ARG(struct task_args)),
	.run = run_show,
	.view = "{file:text}",
};

static bool run_status(struct ctx *c, void *parsed, struct err *e)
{
	const struct task *t = ((struct task_args *)parsed)->task;

	return standing_describe(c->ws, t, describe_task(t, result_object(c)), e);
}

COMMAND(status) = {
	.path = "task status",
	.summary = "Say where a task stands, and what to run next",
	.example = "dacli task status 1",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct task_args, TASK_ARG(struct task_args)),
	.run = run_status,
	.view = "{project}/" TASK_NAME ": {title}\n"
		"status:\t{status}{#aggregate}, aggregate{/}{#_stage}, {_stage}{/}"
		" [{acceptance_done}/{acceptance_total}]\n"
		"{#owner}owner:\t{owner}\n{/}"
		"{#blocked}blocked:\t{blocked}\n{/}"
		"{#stopped}stopped:\t{stopped}\n{/}"
		"{#blockers}waits for:\t{task} ({status})\n{/}"
		"{#run}run:\t{id} ({outcome})\n{/}"
		"{#branch}branch:\t{branch}{#unlanded} (not landed){/}\n{/}"
		"{#checks}check:\t{.}\n{/}"
		"{#verified}verified:\t{verified}\n{/}"
		"{#proposals}pending:\t{kind} by {author} (event {id}){#proposal}, the review "
		"{proposal}{/}\n{/}"
		"{#pr}pull request:\t{pr}\n{/}"
		"{#next}next:\t{next}\n{/}",
};

static bool run_claim(struct ctx *c, void *parsed, struct err *e)
{
	const struct task_args *args = parsed;
	const char *proposal;

	return task_claim(c->ws, c->actor, args->task, &proposal, e) &&
	       describe_task_change(c, args->task, proposal);
}

COMMAND(claim) = {
	.path = "task claim",
	.summary = "Take a task, or propose to",
	.example = "dacli task claim 1",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS | HAS_DRY_RUN,
	UNDOABLE("Sets a task's owner and status"),
	.gate = "Anyone but the task's owner leaves an event for `sync`",
	OPTIONS(struct task_args, TASK_ARG(struct task_args)),
	.run = run_claim,
	.view = CHANGED_OR_PROPOSED(" is claimed"),
};

static bool run_check(struct ctx *c, void *parsed, struct err *e)
{
	const struct task_args *args = parsed;
	const char *proposal;

	if (args->all == (args->tick.number > 0))
		return err_set(e, ERR_USAGE, "give either --n <number> or --all");
	return task_check(c->ws, c->actor, args->task, &args->tick, &proposal, e) &&
	       describe_task_change(c, args->task, proposal);
}

COMMAND(check) = {
	.path = "task check",
	.summary = "Tick a task's criteria; an agent attests them",
	.example = "dacli task check 1 --n 1 --verify 'make test'",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS | HAS_DRY_RUN,
	UNDOABLE_EXCEPT("Ticks criteria; --verify executes a command with the caller's own access",
			"whatever --verify did"),
	.gate = "The task's owner; an agent in a run attests those of its own task",
	OPTIONS(struct task_args, TASK_ARG(struct task_args),
		OPT_NUMBER(struct task_args, tick.number, "n", "N",
			   "The criterion's number, from 1"),
		OPT_FLAG(struct task_args, all, "all", "Every criterion"),
		OPT_LINE(struct task_args, tick.verify, "verify", "cmd",
			 "Run this here first, and keep it as evidence")),
	.run = run_check,
	.view = CHANGED_OR_PROPOSED(" [{acceptance_done}/{acceptance_total}]"),
};

static bool run_done(struct ctx *c, void *parsed, struct err *e)
{
	const struct task_args *args = parsed;
	auto_runner struct runner runner = runner_for(c);
	const char *proposal;

	runner.cooperative = args->cooperative;
	return task_finish(&runner, args->task, args->allow_unverified, &proposal, e) &&
	       describe_task_change(c, args->task, proposal);
}

COMMAND(done) = {
	.path = "task done",
	.summary = "Close a task whose criteria are ticked, or propose to",
	.example = "dacli task done 1",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS | HAS_DRY_RUN,
	UNDOABLE("Closes a task, after running its check on trunk if it is an aggregate"),
	.gate = "Anyone but the task's owner leaves an event for `sync`",
	OPTIONS(struct task_args, TASK_ARG(struct task_args),
		OPT_FLAG(struct task_args, allow_unverified, "allow-unverified",
			 "Close one that has no criteria"),
		OPT_FLAG(struct task_args, cooperative, "cooperative",
			 "Without a sandbox, run an aggregate's check unconfined")),
	.run = run_done,
	.view = CHANGED_OR_PROPOSED(" is done"),
};

static bool run_block(struct ctx *c, void *parsed, struct err *e)
{
	const struct task_args *args = parsed;
	struct task by;
	const char *proposal;

	/* Like a dependency, it is looked for in the task's own project first. */
	if (args->by && !task_find(c->ws, args->by, args->task->file.project, &by, e))
		return false;
	return task_block(c->ws, c->actor, args->task, args->by ? &by : NULL, args->reason,
			  &proposal, e) &&
	       describe_task_change(c, args->task, proposal);
}

COMMAND(block) = {
	.path = "task block",
	.summary = "Set a task aside, or propose to",
	.example = "dacli task block 1 --why 'The API key has not arrived'",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS | HAS_DRY_RUN,
	UNDOABLE("Blocks a task"),
	.gate = "Anyone but the task's owner leaves an event for `sync`",
	OPTIONS(struct task_args, TASK_ARG(struct task_args),
		OPT_LINE(struct task_args, by, "by", "ref", "The task that is in the way"),
		OPT_TEXT(struct task_args, reason, "why", "text", "Kept in its log")),
	.run = run_block,
	.view = CHANGED_OR_PROPOSED(" is blocked"),
};

static bool run_unblock(struct ctx *c, void *parsed, struct err *e)
{
	const struct task_args *args = parsed;

	return task_unblock(c->ws, c->actor, args->task, args->reason, e) &&
	       describe_task_change(c, args->task, NULL);
}

COMMAND(unblock) = {
	.path = "task unblock",
	.summary = "Move a blocked task back to open, keeping its progress",
	.example = "dacli task unblock 1 --why 'The key has arrived'",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Opens a blocked task"),
	.gate = "The task's owner or root",
	OPTIONS(struct task_args, TASK_ARG(struct task_args),
		OPT_TEXT(struct task_args, reason, "why", "text", "Kept in its log")),
	.run = run_unblock,
	.view = CHANGED_OR_PROPOSED(" is open"),
};

static bool run_reopen(struct ctx *c, void *parsed, struct err *e)
{
	const struct task_args *args = parsed;

	return task_reopen(c->ws, c->actor, args->task, args->reason, e) &&
	       describe_task_change(c, args->task, NULL);
}

COMMAND(reopen) = {
	.path = "task reopen",
	.summary = "Start a done or blocked task afresh",
	.example = "dacli task reopen 1 --reason 'The last page is still missing'",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Opens a task, and clears its boxes"),
	.gate = "The task's owner or root",
	OPTIONS(struct task_args, TASK_ARG(struct task_args),
		OPT_LINE(struct task_args, reason, "reason", "text", "Kept in its log",
			 .required = true)),
	.run = run_reopen,
	.view = CHANGED_OR_PROPOSED(" is open again"),
};
