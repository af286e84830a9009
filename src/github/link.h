/* Which repository a project belongs to, what may be said there, and which issue is whose. */
#pragma once

#include "github/gh.h"
#include "store/project.h"

struct link {
	const char *project; /* NULL for a repository that is no project's */
	const char *repo;    /* owner/name */
	/* Each consent is stored as a repository's name, so it never follows a link elsewhere. */
	bool public_allowed, internal_allowed;
	const char *host; /* NULL for gh's default */
};

bool repo_name_check(const char *name, struct err *e);
bool host_name_check(const char *name, struct err *e);
/* GitHub ignores letter case in them. */
bool repo_name_equal(const char *x, const char *y);

bool project_is_linked(const struct project *p);
/* Refuses a project that is not linked. */
bool link_of(const struct project *p, struct link *link, struct err *e);
bool link_load(const struct workspace *ws, const char *project, struct link *link, struct err *e);
bool projects_linked_to(const struct workspace *ws, const char *repo, strv *slugs, struct err *e);
void link_store(const struct link *link, struct project *p);
/* "repos/<owner>/<name>/" and the rest. */
const char *link_path(struct arena *a, const struct link *link, const char *format, ...)
	PRINTF(3, 4);

/* The issue of a task or a note in that repository, or 0. */
int mapping_get(const struct doc *d, const char *repo);
void mapping_set(struct doc *d, const char *repo, int issue);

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
