/* The agent or person behind each of many commits. */
#pragma once

#include "git/refs.h"
#include "store/workspace.h"

struct authored {
	const char *commit;
	const char *agent;	/* its id; NULL for a person's commit */
	const char *role, *run; /* or NULL */
	const char *subject;	/* of a run's commit; else NULL */
	const char *person;	/* the author's name; only from authors_of */
	bool is_merge;
};

typedef VEC(struct authored) authored_list;

bool authors_of(const struct workspace *ws, const struct repo *repo, const strv *commits,
		authored_list *found, struct err *e);
/*
 * Of `tips` and their history, in no order. What came before `oldest`, unless that is NULL, may be
 * left out. Git reads only what the index has not seen.
 */
bool authors_of_history(const struct workspace *ws, const struct repo *repo, const strv *tips,
			const struct ref *oldest, authored_list *found, struct err *e);
