/* What each toolchain keeps under HOME: the files in data/toolchains. See docs/toolchains.md. */
#pragma once

#include "store/doc.h"

typedef VEC(struct doc) toolchain_list;

struct toolchain_table {
	struct arena *arena;
	toolchain_list tools;
	strv moved_by; /* a path under HOME and the variable that moves it, in turn */
};

struct toolchain_table toolchain_table_load(struct arena *a);
/* The items of that key, from all toolchains. */
strv toolchain_items(const struct toolchain_table *table, const char *key);
/* Where the operator has what is by default at `relative` under HOME. */
const char *toolchain_locate(const struct toolchain_table *table, const char *relative);
/* The folders of a pattern, up to its first wildcard. */
const char *toolchain_fixed_part(struct arena *a, const char *pattern);
/* What matches `pattern` below `dir`, whose own name is no pattern. Relative to `dir`. */
strv toolchain_matches(struct arena *a, const char *dir, const char *pattern);
bool toolchain_name_matches(const strv *patterns, const char *name);
/* Whether the path is, holds or lies in a place where credentials are known to be kept. */
bool toolchain_is_credential(const struct toolchain_table *table, const char *real);
/* Whether the path is, holds or lies in something that one of `keys` lists. */
bool toolchain_overlaps(const struct toolchain_table *table, const char *const *keys,
			const char *real);
