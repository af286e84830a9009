/*
 * Changing the operator's index. dacli takes git's lock on it, in a form that it can tell from a
 * git's own, and git works on a copy. All of it happens within a turn (git/intent.h).
 */
#pragma once

#include "base/err.h"
#include "base/str.h"

/* `own_dir` is a checkout's git directory. *copy is NULL if another git has the lock. */
bool index_lock_take(struct arena *a, const char *own_dir, const char **copy, struct err *e);
/* Puts the copy in the index's place. */
bool index_lock_commit(struct arena *a, const char *own_dir, struct err *e);
/* Removes the copy, and the lock if it is dacli's. */
bool index_lock_clear(struct arena *a, const char *own_dir, struct err *e);
