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
