/* A first look at an existing codebase. */
#pragma once

#include "base/err.h"
#include "base/str.h"

struct tallied {
	const char *name;
	int files;
};

typedef VEC(struct tallied) tally_list;

/* A comment that starts with TODO, FIXME, HACK or XXX. */
struct marker {
	const char *path;
	int line;
	const char *word;
	const char *text; /* may be empty */
};

struct survey {
	tally_list languages, folders; /* the largest first */
	strv docs;
	VEC(struct marker) markers; /* the first `max_markers`, by path and line */
	size_t all_markers;
	const char *heading; /* the README's first, or NULL */
};

/* Leaves out what is hidden, vendored, built, or ignored by git. */
bool survey_take(struct arena *a, const char *root, size_t max_markers, struct survey *survey,
		 struct err *e);
/* As the Markdown of a project's Codebase map. */
const char *survey_describe(struct arena *a, const struct survey *survey);
