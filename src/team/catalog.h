/* The roster: the roles and skills as a page for people. */
#pragma once

#include "store/project.h"

struct catalog_options {
	const char *out;	 /* relative to the caller's folder; NULL for docs/ROSTER.md */
	struct project *project; /* named in the title; or NULL */
	bool force;		 /* replace an `out` that is not a roster */
};

struct catalog {
	const char *path; /* from the workspace's root */
	const char *page;
	size_t roles, skills;
};

/* A broken role or skill is a failure, so that a good page never gives way to a partial one. */
bool catalog_write(struct workspace *ws, const char *cwd, const struct catalog_options *options,
		   struct catalog *catalog, struct err *e);
