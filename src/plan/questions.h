/* Questions are `help` events, which stay pending until they are answered or dismissed. */
#pragma once

#include "plan/mailbox.h"
#include "store/agent.h"
#include "store/note.h"
#include "store/task_history.h"

/* Blocks the task at once if the caller may change it. `need`, a path, may be NULL. */
bool question_ask(struct workspace *ws, const struct actor *actor, struct task *t, const char *text,
		  const char *need, struct event *question, struct err *e);
/* A question for a person, which blocks nothing. `t` may be NULL. */
bool question_escalate(struct workspace *ws, const struct actor *actor, const struct task *t,
		       const char *summary, struct event *question, struct err *e);
/* The same, but gives the caller's open one if it has the same words and subject. */
bool question_escalate_once(struct workspace *ws, const struct actor *actor, const struct task *t,
			    const char *summary, struct event *question, struct err *e);
bool question_is_escalation(const struct event *question);

struct answer {
	const char *id_prefix;
	struct note_draft note; /* its kind, body, rejected and because */
};

struct answered {
	struct event question;
	const char *note;	 /* its id; NULL in a workspace with no project */
	const struct task *task; /* or NULL */
};

bool question_answer(struct workspace *ws, const struct actor *actor, const struct answer *answer,
		     struct answered *result, struct err *e);

struct thread {
	const struct event *question;
	const struct event *closer; /* its answer or dismissal, or NULL */
};

/* One for each of `questions`. */
bool question_threads(const struct workspace *ws, const event_list *questions,
		      struct thread **threads, struct err *e);

/* Edits of the loaded task, shared with sync and dismissal. */
void question_block(struct task *t, struct task_history *history, const struct event *question);
/* Logs how the thread ended, and unblocks the task unless something else still holds it. */
void question_release(const struct workspace *ws, struct task *t, const struct thread *thread);
