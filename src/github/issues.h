/* A repository's issues. Their text is anyone's. */
#pragma once

#include "github/marker.h"
#include "github/outlet.h"

struct issue {
	int number;
	const char *title, *body; /* never NULL */
	const char *author, *url, *node_id, *created;
	strv labels;
	int comments;
	bool is_open, by_app;
	bool is_pull_request; /* GitHub numbers and lists them with the issues */
	bool markers_count;   /* see marker_author_counts */
};

/* All of them, oldest first, and the means to find one. */
struct issue_index {
	VEC(struct issue *) all;
	struct map by_number, by_marker;
	int last_number; /* of any issue or pull request */
};

/* One request a page. `filter` is a query, such as "state=all". Pull requests are left out. */
bool issues_read(struct gh *gh, const struct link *link, const char *filter,
		 struct issue_index *index, struct err *e);
struct issue *issues_by_number(const struct issue_index *index, int number);
/* The oldest that holds it. */
struct issue *issues_by_marker(const struct issue_index *index, const char *marker);
/* The markers in a text. A note's and its project's are one. */
strv markers_in(struct arena *a, const char *text);

/* Fails with GH_GONE for one that was deleted, and GH_MOVED for one that was transferred. */
bool issue_get(struct gh *gh, const struct link *link, int number, struct issue **issue,
	       struct err *e);

struct issue_draft {
	const char *marker, *title, *body;
	strv labels;
	bool internal;
};

/* If the reply is lost, it looks for the marker. In a dry run the issue's number is 0. */
bool issue_create(struct outlet *o, const struct issue_draft *draft, struct issue **issue,
		  struct err *e);
/* For a single issue: creates it unless this login has filed one with that marker. */
bool issue_file_once(struct outlet *o, const struct issue_draft *draft, struct issue **issue,
		     bool *created, struct err *e);
/* Waits until no other process of this workspace is creating things there. Close *lock. */
bool issues_lock(struct workspace *ws, const struct link *link, int *lock, struct err *e);
