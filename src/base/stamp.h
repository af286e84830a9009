/*
 * A stamp is a digest of a file's inode, size, mtime and ctime. As in git's index, it proves that
 * a file is unchanged only if the file was already old when it was taken: a second change within
 * the same tick of the file system's clock would leave no trace.
 */
#pragma once

#include <stdint.h>
#include <sys/stat.h>

#include "base/str.h"

enum {
	STAMP_UNTRUSTED,
	STAMP_MISSING,
};

/* The time to pass as `began`, read before any of the files is. */
int64_t stamp_clock(void);
/* Waits some milliseconds, until files get later times than any that has been written so far. */
void stamp_await_tick(void);
uint64_t stamp_from(const struct stat *st, int64_t began);
uint64_t stamp_of(int dir, const char *name, int64_t began);
/* One for each name. */
const uint64_t *stamps_of(struct arena *a, int dir, const strv *names, int64_t began);

static inline bool stamp_proves_same(uint64_t before, uint64_t now)
{
	return before == now && before != STAMP_UNTRUSTED;
}
