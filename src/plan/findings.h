/* A task's findings, whether they are notes yet or still pending events. */
#pragma once

#include "store/agent.h"
#include "store/note.h"
#include "store/task.h"

/* The title of the newest that is not itself a panel's verdict; NULL if there is none. */
bool finding_latest(const struct workspace *ws, const struct task *t, const char **title,
		    struct err *e);
/*
 * Sets the trust of the newest finding with that title, which becomes a note first if it is
 * pending. `*note` is the note's id, or NULL if there is none.
 */
bool finding_grade(struct workspace *ws, const struct actor *actor, const struct task *t,
		   const char *title, enum trust trust, const char **note, struct err *e);
