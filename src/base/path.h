/* Paths and globs as text. Nothing here touches the disk. */
#pragma once

#include "base/str.h"

/* Here and not in store/, since git/ must keep out of it. */
#define WORKSPACE_DIR ".dacli"

const char *path_join(struct arena *a, const char *dir, const char *name);
const char *path_base(const char *path);
/* The base name, without its last dot and what follows that. */
const char *path_stem(struct arena *a, const char *path);
const char *path_dir(struct arena *a, const char *path);
/* Drops ".", ".." and repeated slashes. NULL if a relative path climbs out; "." if it is empty. */
const char *path_clean(struct arena *a, const char *path);
/* Whether `path` is `dir` or lies below it, by whole segments. Both must be clean. */
bool path_within(const char *path, const char *dir);
/* Whether `name` can be used as one visible file name, and so cannot leave its folder. */
bool path_is_name(const char *name);

bool path_is_glob(const char *pattern);
/* `*` and `?` stay within a segment; a `**` segment spans any number of them. */
bool path_matches(const char *pattern, const char *path);
/*
 * As in .gitignore: a pattern also covers all that is below a match, and one with no slash
 * applies at any depth.
 */
bool path_matches_any(const char *const *patterns, const char *path);
