/*
 * The secrets that the runs in a slot were given. While a run has the slot they are also in a file
 * there, which no sandbox sees: its broker reads that, and so does whoever finds its supervisor
 * dead.
 */
#pragma once

#include "base/err.h"
#include "base/secrets.h"

struct vault {
	struct secrets secrets;
	const char *path;
	size_t saved; /* how many of the values the file has caught up with */
};

struct vault *vault_new(struct arena *a, const char *slot_dir);
/* Brings the file up to date. Tokens stay out of it: they are known by their shape. */
bool vault_save(struct vault *v, struct err *e);
bool vault_load(struct vault *v, struct err *e);
/* Removes the file. The values are still known, since a later turn may repeat them. */
bool vault_close(struct vault *v, struct err *e);
