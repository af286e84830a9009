/* Messages for a running agent: inbox/<id>.queued in its run's record, until it has been given
 * them. */
#pragma once

#include "store/workspace.h"

struct message {
	const char *run, *id;
	const char *author, *text;
	bool delivered;
};

typedef VEC(struct message) message_list;

/* Fills in the id. */
bool inbox_post(const struct workspace *ws, struct message *message, struct err *e);
/* Appends a run's messages, oldest first. */
void inbox_read(const struct workspace *ws, const char *run, bool queued_only,
		message_list *messages);
/* As the agent is shown them. */
const char *inbox_text(struct arena *a, const message_list *messages);
void inbox_mark_delivered(const struct workspace *ws, const message_list *messages);
const char *inbox_dir(const struct workspace *ws, const char *run);
