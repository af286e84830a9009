#include "plan/questions.h"

#include "base/text.h"
#include "plan/notes.h"
#include "plan/task_status.h"
#include "store/project.h"

#define ESCALATION "[escalation to human]"

enum {
	TITLE_COLUMNS = 120,
	QUESTION_COLUMNS = 1500, /* a brief cuts a long note, and the answer comes last */
};

static bool has_text(const char *text, const char *noun, struct err *e)
{
	return text || err_set(e, ERR_USAGE, "the %s must not be empty", noun);
}

void question_block(struct task *t, struct task_history *history, const struct event *question)
{
	history->needs_only_answers |= t->file.status != TASK_BLOCKED;
	task_apply_block(t, NULL,
			 str_format(t->doc.arena, QUESTION_ASKED "%s%s", question->id,
				    history->needs_only_answers ? "" : ALREADY_BLOCKED));
}

static bool is_held_by_another(const struct task *t, const struct event *question)
{
	struct task_history history = task_history(t);

	vec_each (id, &history.waiting)
		if (!str_after(question->id, *id))
			return true;
	return !history.needs_only_answers || doc_get(&t->doc, "blocked_by");
}

void question_release(const struct workspace *ws, struct task *t, const struct thread *thread)
{
	const char *line =
		str_format(ws->arena, "question %s %s by %s", thread->question->id,
			   str_equal(thread->closer->kind, "answer") ? "answered" : "dismissed",
			   thread->closer->author);
	struct actor asker;
	struct err unknown;

	if (t->file.status != TASK_BLOCKED || is_held_by_another(t, thread->question)) {
		task_log(t, "%s", line);
		return;
	}
	task_apply_unblock(t, line);
	/* A run does not wait for its answer, and the engine only takes up tasks that are open. */
	if (!actor_load(ws, thread->question->author, &asker, &unknown) || !asker.task_id)
		t->file.status = TASK_ACTIVE;
}

bool question_ask(struct workspace *ws, const struct actor *actor, struct task *t, const char *text,
		  const char *need, struct event *question, struct err *e)
{
	auto_txn struct txn txn = {0};

	if (!has_text(text, "question", e) || !task_begin(ws, &txn, t, e))
		return false;
	*question = (struct event){
		.kind = "help",
		.author = actor->id,
		.about = t->id,
		.body = need ? str_format(ws->arena, "%s\n\nneeds: %s", text, need) : text,
	};
	event_append(&txn, question);
	if (actor_may_change(actor, task_owner(t)) && t->file.status != TASK_DONE) {
		struct task_history history = task_history(t);

		question_block(t, &history, question);
		task_save(&txn, t);
	}
	return txn_commit(&txn, e);
}

bool question_escalate(struct workspace *ws, const struct actor *actor, const struct task *t,
		       const char *summary, struct event *question, struct err *e)
{
	auto_txn struct txn txn = {0};

	if (!has_text(summary, "summary", e) || !txn_begin(ws, &txn, e))
		return false;
	*question = (struct event){
		.kind = "help",
		.author = actor->id,
		.about = t ? t->id : actor->task_id,
		.body = str_format(ws->arena, ESCALATION " %s", summary),
	};
	event_append(&txn, question);
	return txn_commit(&txn, e);
}

bool question_escalate_once(struct workspace *ws, const struct actor *actor, const struct task *t,
			    const char *summary, struct event *question, struct err *e)
{
	const struct event_filter filter = {.kind = "help", .author = actor->id, .pending = true};
	const char *body = str_format(ws->arena, ESCALATION " %s", summary);
	event_list open;

	if (!events_find(ws, &filter, &open, e))
		return false;
	vec_each (asked, &open) {
		if (str_equal(asked->body, body) && str_equal(asked->about, t ? t->id : NULL)) {
			*question = *asked;
			return true;
		}
	}
	return question_escalate(ws, actor, t, summary, question, e);
}

bool question_is_escalation(const struct event *question)
{
	return str_after(question->body, ESCALATION) != NULL;
}

/* An answer about no task or project concerns them all, so it is filed where all briefs look. */
static bool file_answer(struct txn *txn, const struct note_draft *given, struct answered *result,
			struct err *e)
{
	struct arena *a = txn->ws->arena;
	const struct event *question = &result->question;
	const char *gist = str_or(event_gist(question), question->id);
	const char *project =
		event_project(txn->ws, question, result->task ? &result->task->file : NULL);
	const struct str asked = text_fit(str_of(question->body), QUESTION_COLUMNS);
	struct note_draft draft = *given;
	strv projects;

	if (!project_slugs(txn->ws, &projects, e))
		return false;
	if (!projects.len)
		return true;
	gist = str_or(str_after(gist, ESCALATION " "), gist);
	draft.project = str_or(project, projects.items[0]);
	draft.scope = !project && projects.len > 1 ? "workspace" : NULL;
	draft.about = question->about;
	draft.lineage = lineage_of(txn->ws, (struct object){question->path, &question->doc});
	draft.title = str_format(a, NOTE_ANSWER "%s", text_excerpt(a, str_of(gist), TITLE_COLUMNS));
	draft.body = str_format(a, "Q (%s): %.*s%s\n\nA: %s", question->author, STR_ARG(asked),
				question->body[asked.len] ? " [cut]" : "", given->body);
	result->note = note_create(txn, &draft);
	return true;
}

bool question_answer(struct workspace *ws, const struct actor *actor, const struct answer *answer,
		     struct answered *result, struct err *e)
{
	const struct event_filter open = {
		.kind = "help", .pending = true, .id_prefix = answer->id_prefix};
	struct event reply = {.kind = "answer", .author = actor->id, .body = answer->note.body};
	struct task_finder finder = task_finder_for(ws);
	struct note_draft note = answer->note;
	auto_txn struct txn txn = {0};

	*result = (struct answered){0};
	note.kind = str_or(note.kind, "finding");
	note.author = actor->id;
	if (!has_text(note.body, "answer", e) || !note_draft_is_whole(&note, e) ||
	    !txn_begin(ws, &txn, e) ||
	    !event_pick(ws, &open, "open question", "threads", &result->question, e))
		return false;
	if (actor->task_id && question_is_escalation(&result->question))
		return err_set(e, ERR_REFUSED,
			       "%s is for a person to answer; add what you know with `dacli note "
			       "add finding`",
			       result->question.id);

	struct task *t = task_finder_get(&finder, result->question.about);
	result->task = t;
	reply.about = result->question.id;
	event_append(&txn, &reply);
	event_mark_applied(&txn, &result->question);
	if (t && actor_may_change(actor, task_owner(t))) {
		question_release(ws, t, &(struct thread){&result->question, &reply});
		task_save(&txn, t);
	}
	return file_answer(&txn, &note, result, e) && txn_commit(&txn, e);
}

bool question_threads(const struct workspace *ws, const event_list *questions,
		      struct thread **threads, struct err *e)
{
	struct map closers = {ws->arena};

	if (!events_map_replies(ws, "dismissal", &closers, e) ||
	    !events_map_replies(ws, "answer", &closers, e))
		return false;
	*threads = arena_alloc(ws->arena, questions->len, sizeof(**threads));
	for (size_t i = 0; i < questions->len; i++)
		(*threads)[i] = (struct thread){&questions->items[i],
						map_get(&closers, questions->items[i].id)};
	return true;
}
