/* Filing a task. */
#pragma once

#include "store/agent.h"
#include "store/task.h"

/* All but the title are optional. */
struct task_draft {
	const char *title;
	const char *priority;
	const char *estimate; /* o,m,p */
	const char *so_that, *context;
	const char *parent;
	const char *verify;
	const char *origin;
	strv criteria, depends_on, claims;
	bool allow_near_duplicate;
};

/* A task with a check and no criteria gets the check as its criterion. */
bool task_create(struct workspace *ws, const struct actor *actor, const char *project,
		 const struct task_draft *draft, struct task *t, struct err *e);
/*
 * Makes the document of a task whose project, seq and id are set, for a caller that files several
 * in one transaction. The draft's refs are stored as they are, so they should be ids.
 */
bool task_compose(struct arena *a, const struct actor *actor, const struct task_draft *draft,
		  struct task *t, struct err *e);
/* Reads "o,m,p" into the key `estimate`. */
bool estimate_store(struct doc *d, const char *given, struct err *e);
/* The criterion that stands for a check. */
const char *criterion_for_check(struct arena *a, const char *command);
/* Warns of what will make the task hard to finish. */
void task_warn_of_wording(const struct workspace *ws, const struct task *t);
