/* The agent or person behind each of many commits. */
#pragma once

#include "git/repo.h"
#include "store/workspace.h"

struct authored {
	const char *commit, *subject;
	const char *name;	/* an agent's id, or a person's name */
	const char *role, *run; /* or NULL */
	bool by_agent;
};

typedef VEC(struct authored) authored_list;

/* One `git rev-list` with `revisions` as its last arguments, and `input` on its stdin. */
bool authors_read(const struct workspace *ws, const struct repo *repo, const char *const *revisions,
		  struct str input, authored_list *commits, struct err *e);
