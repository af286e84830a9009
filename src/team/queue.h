/* Queues: steps in order and a cursor, in queues/<slug>.md. dacli never executes a step. */
#pragma once

#include "team/transition.h"

struct queue {
	const char *slug, *title;
	const char *owner, *halted; /* each may be NULL */
	strv steps;
	int cursor; /* the next step, from 0 */
	struct doc doc;
};

typedef VEC(struct queue) queue_list;

bool queue_load(const struct workspace *ws, const char *slug, struct queue *q, struct err *e);
/* One that is broken is reported and left out. */
bool queue_load_all(const struct workspace *ws, queue_list *queues, struct err *e);
/* NULL once it is complete. */
const char *queue_step(const struct queue *q);
/* Fails with `kind`, saying how to resume, if it is halted. */
bool queue_check_running(const struct queue *q, enum err_kind kind, struct err *e);

/* Takes the slug, the steps and any title from `q`, and fills in the rest. */
bool queue_add(struct workspace *ws, const struct actor *actor, struct queue *q, struct err *e);
/* Removes its receipts too. Refuses while an unfinished task links to it. */
bool queue_remove(struct workspace *ws, const char *slug, struct err *e);
bool queue_advance(struct workspace *ws, const struct actor *actor, const char *slug,
		   const struct transition_request *request, struct queue *q, struct transition *t,
		   struct err *e);
