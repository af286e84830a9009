/* Full-text search over tasks and notes. */
#pragma once

#include "store/workspace.h"

struct search {
	strv words;	     /* all must occur; one that ends in * matches as a prefix */
	const char *project; /* or NULL */
	const char *kind;    /* "task", a kind of note, or NULL */
	int limit;
};

struct search_hit {
	const char *kind, *project;
	const char *ref;    /* a task's NNN-slug, or a note's id */
	const char *status; /* of a task, or NULL */
	const char *path;   /* relative to .dacli */
	const char *title, *excerpt;
	double score;
};

typedef VEC(struct search_hit) search_hit_list;

/* The best first. */
bool search_workspace(const struct workspace *ws, const struct search *search,
		      search_hit_list *hits, struct err *e);
