/*
 * Atomic changes to several files. Their images go to the journal first, and removing the journal
 * is the commit. Whoever finds one left over rolls it back. Callers hold the workspace's lock.
 */
#pragma once

#include "store/workspace.h"

/* A NULL ptr stands for a file that does not exist. */
struct change {
	const char *path;
	struct str before, after;
	bool executable; /* if it is new; a file that exists keeps its permissions */
};

typedef VEC(struct change) change_list;

bool same_content(struct str x, struct str y);

bool journal_apply(const struct workspace *ws, const change_list *changes, struct err *e);
bool journal_is_pending(const struct workspace *ws);
/* Leaves alone a file that was edited by hand since the crash. */
bool journal_roll_back(const struct workspace *ws, struct err *e);
