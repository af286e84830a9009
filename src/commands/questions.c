#include "plan/questions.h"

#include "commands/event_result.h"
#include "commands/github_views.h"
#include "github/appeal.h"

struct ask_args {
	struct task *task;
	const char *text, *need;
};

static bool run_ask(struct ctx *c, void *parsed, struct err *e)
{
	const struct ask_args *args = parsed;
	const struct task_file *file = &args->task->file;
	struct event question;

	if (!question_ask(c->ws, c->actor, args->task, args->text, args->need, &question, e))
		return false;
	put_text(describe_event(&question, file, result_object(c)), "status",
		 task_status_names[file->status]);
	return true;
}

COMMAND(ask) = {
	.path = "ask",
	.area = AREA_QUESTIONS,
	.summary = "Ask a question, which blocks its task until it is answered",
	.example = "dacli ask 'Do pages count from 0?' --about 1",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS | HAS_DRY_RUN,
	UNDOABLE("Appends a question, and blocks the task"),
	OPTIONS(struct ask_args,
		OPT_TEXT(struct ask_args, text, "question", NULL, "What you need to know",
			 .positional = true, .joins_rest = true, .required = true),
		OPT_TASK(struct ask_args, task, "about", "ref",
			 "The task; an agent's own by default", .required = true),
		OPT_LINE(struct ask_args, need, "need", "path",
			 "A path that you need to be given")),
	.run = run_ask,
	.view = "{^dry_run}question {id} asked; {target} is {status}\n{/}",
};

struct escalate_args {
	struct escalation escalation;
	bool on_github;
};

static bool run_escalate(struct ctx *c, void *parsed, struct err *e)
{
	const struct escalate_args *args = parsed;
	const struct task *t = args->escalation.task;
	auto_gh struct gh gh = {c->ws};
	struct datum *described = datum_object(c->arena);
	struct event question;

	if (!(args->on_github ? appeal_escalate(&gh, c->actor, &args->escalation, &question,
						put_object(described, "issue"), e)
			      : question_escalate(c->ws, c->actor, t, args->escalation.summary,
						  &question, e)))
		return false;
	return result_is(c, describe_event(&question, t ? &t->file : NULL, described));
}

COMMAND(escalate) = {
	.path = "escalate",
	.area = AREA_QUESTIONS,
	.summary = "Raise something that only a person can settle",
	.example = "dacli escalate 'The licence forbids this' --about 1 --github",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS | HAS_DRY_RUN,
	UNDOABLE_EXCEPT("Appends a question; with --github, files an issue",
			"an issue that was filed"),
	.gate = "With --github, the disclosure gate",
	OPTIONS(struct escalate_args,
		OPT_TEXT(struct escalate_args, escalation.summary, "summary", NULL,
			 "What has to be settled", .positional = true, .joins_rest = true,
			 .required = true),
		OPT_TASK(struct escalate_args, escalation.task, "about", "ref",
			 "The task, if any; an agent's own by default"),
		OPT_FLAG(struct escalate_args, on_github, "github", "Also file it as an issue",
			 .privileged = true),
		OPT_PROJECT(struct escalate_args, escalation.project, "project", "p",
			    "Whose repository gets the issue, if there is no task")),
	.run = run_escalate,
	.view = "{^dry_run}escalated as {id}; a person closes it with `dacli answer`\n{/}"
		"{#issue}" APPEAL_VIEW "{/}",
};

static bool run_answer(struct ctx *c, void *answer, struct err *e)
{
	struct answered done;

	if (!question_answer(c->ws, c->actor, answer, &done, e))
		return false;
	describe_event(&done.question, done.task ? &done.task->file : NULL, result_object(c));
	put_text(c->result, "note", done.note);
	put_text(c->result, "status", done.task ? task_status_names[done.task->file.status] : NULL);
	return true;
}

static const char *const ANSWER_KINDS[] = {"finding", "decision", NULL};

COMMAND(answer_command) = {
	.path = "answer",
	.area = AREA_QUESTIONS,
	.summary = "Answer a question, and keep the answer as a note",
	.example = "dacli answer 01MBBKKGPB 'From 1'",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS | HAS_DRY_RUN,
	UNDOABLE("Appends an answer, adds a note, and unblocks the task"),
	OPTIONS(struct answer,
		OPT_LINE(struct answer, id_prefix, "id", NULL,
			 "The question's id, or the start of it", .positional = true,
			 .required = true),
		OPT_TEXT(struct answer, note.body, "text", NULL, "The answer", .positional = true,
			 .joins_rest = true, .required = true),
		OPT_CHOICE(struct answer, note.kind, "as", ANSWER_KINDS,
			   "The sort of note; a finding by default"),
		OPT_TEXT(struct answer, note.rejected, "rejected", "text",
			 "What a decision turned down"),
		OPT_TEXT(struct answer, note.because, "because", "text", "Why")),
	.run = run_answer,
	.view = "{^dry_run}question {id} answered{#note} (note {note}){/}{#status}; {target} is "
		"{status}{/}\n{/}",
};

static void describe_ending(const struct thread *thread, struct datum *row)
{
	const struct event *closer = thread->closer;

	put_text(row, "state",
		 thread->question->pending			  ? "open"
		 : closer && str_equal(closer->kind, "dismissal") ? "dismissed"
								  : "answered");
	put_text(row, "closed_by", closer ? closer->author : NULL);
	put_text(row, "reply", closer ? closer->body : NULL);
}

static bool run_threads(struct ctx *c, UNUSED void *args, struct err *e)
{
	struct task_finder finder = task_finder_for(c->ws);
	struct task_lookup *subjects;
	struct thread *threads;
	event_list questions;

	if (!events_find(c->ws, &(struct event_filter){.kind = "help"}, &questions, e) ||
	    !question_threads(c->ws, &questions, &threads, e) ||
	    !events_locate(&finder, &questions, &subjects, e))
		return false;
	result_array(c);
	for (size_t i = 0; i < questions.len; i++)
		describe_ending(&threads[i], describe_event(threads[i].question, subjects[i].file,
							    push_object(c->result)));
	return true;
}

COMMAND(threads_command) = {
	.path = "threads",
	.area = AREA_QUESTIONS,
	.summary = "List the questions, and who answered them",
	.example = "dacli threads",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	.run = run_threads,
	.view = "{#.}{id} {state}{#closed_by} by {closed_by}{/}{#target}: {target}{/}\n"
		"  {author}: {body}\n{#reply}  {closed_by}: {reply}\n{/}{/}{^.}no questions\n{/}",
};
