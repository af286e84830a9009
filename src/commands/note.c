#include "commands/command.h"
#include "plan/notes.h"

struct add_args {
	struct project *project;
	struct note_draft draft;
};

static bool run_add(struct ctx *c, void *parsed, struct err *e)
{
	struct add_args *args = parsed;
	struct added_note added;

	args->draft.project = args->project->slug;
	if (!note_add(c->ws, c->actor, &args->draft, &added, e))
		return false;
	put_text(result_object(c), "id", added.id);
	put_text(c->result, "kind", args->draft.kind);
	put_text(c->result, "project", args->project->slug);
	put_bool(c->result, "pending", added.pending);
	return true;
}

COMMAND(add) = {
	.path = "note add",
	.area = AREA_NOTES,
	.summary = "Record a decision, finding, metric or reference for later briefs",
	.example =
		"dacli note add finding 'Page 0 crashes' --body 'See pager.c:40' --severity major",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS | HAS_DRY_RUN,
	UNDOABLE("Adds a note, or a finding event"),
	OPTIONS(struct add_args,
		OPT_CHOICE(struct add_args, draft.kind, "kind", note_kind_names,
			   "What sort of note it is", .positional = true, .required = true),
		OPT_LINE(struct add_args, draft.title, "title", NULL, "Its one-line gist",
			 .positional = true, .joins_rest = true, .required = true),
		OPT_PROJECT(struct add_args, project, "project", "p",
			    "Its project, if there are several", .required = true),
		OPT_LINE(struct add_args, draft.about, "about", "ref",
			 "The task that it concerns; an agent's own by default"),
		OPT_TEXT(struct add_args, draft.body, "body", "text",
			 "The details, or what a decision chose"),
		OPT_TEXT(struct add_args, draft.rejected, "rejected", "text",
			 "What a decision turned down"),
		OPT_TEXT(struct add_args, draft.because, "because", "text", "Why"),
		OPT_CHOICE(struct add_args, draft.severity, "severity", note_severity_names,
			   "How much a finding matters"),
		OPT_CHOICE(struct add_args, draft.scope, "scope", note_scope_names,
			   "Whose briefs it reaches"),
		OPT_LINE(struct add_args, draft.origin, "origin", "o",
			 "Where it came from, such as file:src/a.c"),
		OPT_LINE(struct add_args, draft.against, "against", "agent",
			 "The agent whose work a finding faults")),
	.run = run_add,
	.view = "{^dry_run}{#pending}finding reported (event {id}){/}{^pending}note {id} "
		"created{/}\n{/}",
};

static bool run_retro(struct ctx *c, void *retro, struct err *e)
{
	struct added_note added;

	if (!retro_add(c->ws, c->actor, retro, &added, e))
		return false;
	put_text(result_object(c), "id", added.id);
	return true;
}

COMMAND(retro_command) = {
	.path = "retro",
	.area = AREA_NOTES,
	.summary = "Record what a task or a project taught",
	.example = "dacli retro 1 --well 'Small steps' --improve 'Write the test first'",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS | HAS_DRY_RUN,
	UNDOABLE("Adds a note"),
	OPTIONS(struct retro,
		OPT_LINE(struct retro, ref, "ref", NULL, "A task, or a project's slug",
			 .positional = true, .required = true),
		OPT_LINES(struct retro, well, "well", "text", "Something that went well"),
		OPT_LINES(struct retro, bad, "bad", "text", "Something that did not"),
		OPT_LINES(struct retro, improve, "improve", "text", "What to change next time"),
		OPT_CHOICE(struct retro, scope, "scope", note_scope_names,
			   "Whose briefs it reaches")),
	.run = run_retro,
	.view = "{^dry_run}note {id} created\n{/}",
};
