/*
 * Atomic changes to several files. Their images go to journal/pending first, and removing that is
 * the commit. Whoever finds one left over rolls it back. Callers hold the workspace's lock.
 */
#pragma once

#include "store/change.h"

/* A file that exists keeps its permissions. */
bool journal_apply(const struct workspace *ws, const change_list *changes, struct err *e);
bool journal_is_pending(const struct workspace *ws);
/* Leaves alone a file that was edited by hand since the crash. */
bool journal_roll_back(const struct workspace *ws, struct err *e);
