/*
 * Named locks held by the kernel, so that a crash leaves none behind. Each is one byte of a single
 * file. Closing the descriptor releases the lock.
 */
#pragma once

#include <sys/types.h>

#include "store/workspace.h"

/* Holds the lock file and the journal. It keeps itself out of git. */
#define JOURNAL_DIR "journal"

bool lock_wait(const struct workspace *ws, const char *name, int *fd, struct err *e);
/* Sets *fd to -1 when someone else holds the lock. */
bool lock_try(const struct workspace *ws, const char *name, int *fd, struct err *e);
/* Writes nothing, so it also serves readers and dry runs. */
bool lock_is_held(const struct workspace *ws, const char *name);
/* Blocks while it is held, and never makes it look held. */
void lock_await_release(const struct workspace *ws, const char *name);

/* Those held at one moment, for asking about thousands of names. */
typedef VEC(off_t) held_locks;
held_locks locks_held(const struct workspace *ws);
bool locks_include(const held_locks *held, const char *name);
