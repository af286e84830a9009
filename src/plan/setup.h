/* Creating a workspace. */
#pragma once

#include "store/workspace.h"

enum workspace_hiding {
	HIDE_NOWHERE,	   /* it is meant to be committed */
	HIDE_IN_GITIGNORE, /* for everyone who clones */
	HIDE_IN_EXCLUDE,   /* for this clone only, which leaves the tree clean */
};

struct setup {
	const char *name, *template, *roster; /* all optional */
	enum workspace_hiding hiding;
	const char *git_dir; /* for HIDE_IN_EXCLUDE */
	bool exists_ok;
};

/* Creates the workspace at ws->root, whole or not at all, and opens it. */
bool workspace_create(struct workspace *ws, const struct setup *setup, struct err *e);
