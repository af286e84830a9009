/* What the writers of a brief's sections share. */
#pragma once

#include "brief/brief.h"
#include "store/note_query.h"

enum {
	BRIEF_MAX_ITEMS = 7,
	NOTE_MAX_COLUMNS = 4000,
};

struct brief_draft {
	const struct workspace *ws;
	const struct task *task;
	const struct role *role; /* or NULL */
	struct project project;

	struct brief *brief;
};

/* Does nothing when `content` is NULL or empty. */
void draft_add(struct brief_draft *draft, const char *title, const char *content);

/* Makes the brief derive from an object. Returns the label of a tainted one, or else "". */
const char *draft_source(const struct brief_draft *draft, struct object object);
/* For one that is crowded out: it counts if it is tainted, so that no ranking decides the gate. */
void draft_heed(const struct brief_draft *draft, struct object object);
/* Whether draft_heed would take no more. */
bool draft_is_tainted_enough(const struct brief_draft *draft);
/* Whether a text is the operator's own, and so needs no quoting. */
bool draft_trusts(const struct doc *d);
/* A quote that names its source, and the blank line that keeps the next thing out of it. */
const char *draft_quote(struct arena *a, const char *source, const char *text);

/* A candidate for a section that has room for only so many. Lower ranks come first. */
struct brief_item {
	const char *name;
	const char *text;
	int rank;
	const char *created; /* the newest first within a rank; NULL to go by name */
};

typedef VEC(struct brief_item) brief_item_list;

/* Sorts the items, and returns the text of the first `limit`. */
const char *draft_join(struct arena *a, brief_item_list *items, size_t limit);
/* Notes that all but the first `limit` of `available` are left out, naming those in `items`. */
void draft_omit(struct brief_draft *draft, const char *what, const brief_item_list *items,
		size_t limit, size_t available);

/* The sections that come from notes, chosen for their bearing on the task. NULL where there is
 * none. */
struct chosen_notes {
	const char *decisions, *lessons, *findings;
};

bool draft_choose_notes(struct brief_draft *draft, struct chosen_notes *notes, struct err *e);

/* Why, and the sections that are copied from the project. */
void draft_add_project(struct brief_draft *draft);
/* Constraints, Risks and Glossary. `decisions` may be NULL. */
bool draft_add_rules(struct brief_draft *draft, const char *decisions, struct err *e);
/* The sections that come from notes, risks, events and shortcuts, in the brief's order. */
bool draft_add_knowledge(struct brief_draft *draft, struct err *e);
