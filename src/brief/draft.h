/* What the writers of a brief's sections share. */
#pragma once

#include "brief/brief.h"
#include "store/event.h"

enum {
	BRIEF_MAX_ITEMS = 7
};

struct brief_draft {
	const struct workspace *ws;
	const struct task *task;
	struct project project;
	event_list events;
	struct brief *brief;
};

/* Does nothing when `content` is NULL or empty. */
void draft_add(struct brief_draft *draft, const char *title, const char *content);

/* A candidate for a section that has room for only so many. Lower ranks come first. */
struct brief_item {
	const char *name;
	const char *text;
	int rank;
	const char *created; /* the newest first within a rank; NULL to go by name */
};

typedef VEC(struct brief_item) brief_item_list;

/* Sorts the items, returns the text of the first `limit`, and notes the rest as omitted. */
const char *draft_select(struct brief_draft *draft, const char *what, brief_item_list *items,
			 size_t limit);

/* The sections that come from notes, risks, events and shortcuts, in the brief's order. */
bool draft_add_knowledge(struct brief_draft *draft, struct err *e);
