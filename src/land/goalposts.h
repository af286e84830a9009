/* Sorting out the changes that could alter what the checks prove. */
#pragma once

#include "git/objects.h"

struct goalpost_rules {
	strv checks;
	strv protected_globs; /* the project's own */
	strv claims;	      /* one that names a file approves its change in advance */
	const char *setup;    /* runs before each check; or NULL */
};

struct goalposts {
	strv protected_paths;	/* these wait for approval */
	file_change_list tests; /* these wait only if trunk's versions of them fail */
	file_change_list new_tests;
	strv build_files; /* these are listed in the evidence */
};

bool goalposts_find(const struct repo *repo, const char *trunk, const char *candidate,
		    const file_change_list *changes, const struct goalpost_rules *rules,
		    struct goalposts *found, struct err *e);
bool path_is_test(const char *path);
