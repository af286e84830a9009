/* Claims: the files, folders or globs, from the repository's top, that a writer may change. */
#pragma once

#include "base/err.h"
#include "base/str.h"

/* Cleans each path. Refuses one that leaves the repository or names .git or .dacli. */
bool claims_normalize(struct arena *a, const strv *given, strv *claims, struct err *e);
/* No claims at all cover everything. Nothing covers the workspace. */
bool claims_cover(const strv *claims, const char *path);
/* Whether a claim names the file or a folder above it, which "." and globs do not. */
bool claims_name(const strv *claims, const char *path);
/* A claim in `ours` that could cover the same file as one in `theirs`, or NULL. */
const char *claims_overlap(const strv *ours, const strv *theirs);
/* A claim in `inner` that could cover a file which `outer` does not, or NULL. */
const char *claims_excess(const strv *inner, const strv *outer);
