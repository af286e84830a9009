/* The hidden comments by which dacli finds what it wrote on GitHub. */
#pragma once

#include "github/gh.h"

enum {
	SEAL_DIGITS = 12 /* of the digest by which a marker shows that its text is unedited */
};

#define MARKER_START "<!-- dacli"
/* <!-- dacli-<kind>:<id> ws:<workspace id> -->. A task's has no kind. */
const char *marker_for(const struct workspace *ws, const char *kind, const char *id);
/* A note's id is unique only in its project, so this follows its marker at once. */
#define PROJECT_MARKER MARKER_START "-project:"
const char *marker_in_project(struct arena *a, const char *marker, const char *project);
/* In the repository. Anyone else can write there too, if it is public. */
bool author_has_part(const json_t *item);
/*
 * Whether the markers in an issue, a comment or a pull request count. Anyone can copy one, so they
 * do only from this login, from those who have a part in the repository, and from its apps.
 */
bool marker_author_counts(struct gh *gh, const json_t *item, bool *counts, struct err *e);
/* The first of `items` whose body holds the marker, from an author who counts; or NULL. */
bool marker_find(struct gh *gh, const json_t *items, const char *marker, const json_t **found,
		 struct err *e);
