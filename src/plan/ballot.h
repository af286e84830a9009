/* What the seats of a verification panel say, as the event log has it. */
#pragma once

#include "store/event.h"
#include "store/task.h"

enum vote {
	VOTE_SILENT,
	VOTE_CONFIRMED,
	VOTE_REFUTED,
	VOTE_KINDS,
};

extern const char *const vote_names[];

/* What the first line of a finding says. One that says both says nothing. */
enum vote vote_in(const char *title);

struct ballot {
	const char *runtime, *vendor;
	const char *agent; /* NULL if the seat was never taken */
	enum vote vote;
	const char *event; /* the finding that holds the vote, or NULL */
};

/* Fills in the vote, from the last verdict that this very agent filed about the task. */
bool ballot_read(const struct workspace *ws, const struct task *t, struct ballot *ballot,
		 struct err *e);
/* Stages the comment that ties a vote to its claim. The seats of one panel share `panel`. */
void ballot_record(struct txn *txn, const char *author, const struct task *t, const char *panel,
		   const char *claim, const struct ballot *ballot);

struct past_panel {
	const char *id;
	const char *task, *claim; /* the task by its id */
	strv vendors;		  /* each once */
};

typedef VEC(struct past_panel *) past_panel_list;

/* The latest panel on each claim. */
bool panels_latest(const struct workspace *ws, past_panel_list *panels, struct err *e);
