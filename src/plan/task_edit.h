/* Changing what a task says. Each edit touches its own bytes, and adds a line to the log. */
#pragma once

#include "store/agent.h"
#include "store/task.h"

extern const char *const task_clearable_names[];

/* Whatever is not set stays as it is. */
struct task_edit {
	const char *title, *priority, *verify;
	strv claims;
	strv clear;    /* of task_clearable_names */
	strv criteria; /* to add */
	int number;    /* of the criterion, from 1, that gets `text` or is dropped */
	const char *text;
	bool drop;
};

/* `changes` gets a phrase for each thing that is now different. */
bool task_edit(struct workspace *ws, const struct actor *actor, struct task *t,
	       const struct task_edit *edit, strv *changes, struct err *e);
/* With `force`, root takes over a task that is someone else's. */
bool task_set_estimate(struct workspace *ws, const struct actor *actor, struct task *t,
		       const char *estimate, bool force, struct err *e);
/* Always leaves an event. `*proposal` is its id if it is still pending, or else NULL. */
bool task_depend(struct workspace *ws, const struct actor *actor, struct task *t, const strv *add,
		 const strv *remove, const char **proposal, struct err *e);

/* Edits of the loaded task, shared with the engine. */

/* The criterion that stood for the old check follows it. `why` is for the log. */
void task_replace_check(struct task *t, const char *command, const char *why);
/* Each once. */
strv task_lacking_criteria(const struct task *t, const strv *wanted);
/* Adds those that it lacks, and returns how many that was. */
size_t task_add_criteria(struct task *t, const strv *wanted);
