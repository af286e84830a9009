/* Creating a workspace. */
#pragma once

#include "plan/record_branch.h"

enum workspace_hiding {
	HIDE_NOWHERE,	   /* it is meant to be committed */
	HIDE_IN_GITIGNORE, /* for everyone who clones */
	HIDE_IN_EXCLUDE,   /* for this clone only, which leaves the tree clean */
};

struct setup {
	const char *name, *template, *roster; /* all optional */
	enum workspace_hiding hiding;
	const char *git_dir;	   /* for HIDE_IN_EXCLUDE */
	const char *record_branch; /* optional */
	bool exists_ok;
	bool afresh; /* even where a record branch has a workspace */
};

/*
 * Creates the workspace at ws->root, whole or not at all, and opens it. Refuses where there is one
 * to restore: that brings in commands to run, so it is left for the operator to ask for.
 */
bool workspace_create(struct workspace *ws, const struct setup *setup, struct err *e);
/* Restores and opens the workspace of the record branch. record->name is NULL if it did not. */
bool workspace_restore(struct workspace *ws, const struct setup *setup,
		       struct record_branch *record, struct err *e);
