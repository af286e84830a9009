/* The ignored files that the operator's .worktreeinclude asks to have in every checkout. */
#pragma once

#include "base/report.h"
#include "git/repo.h"

#define INCLUDES_FILE ".worktreeinclude"

/*
 * The files and whole folders to copy, sorted. Leaves out any that would clash with `tracked`,
 * which is sorted too.
 */
bool includes_find(const struct repo *repo, const strv *tracked, strv *roots, struct err *e);
/* Names each line that looks right, and that the syntax of .gitignore reads otherwise. */
void includes_warn(const struct repo *repo, struct reporter *report);

/* Makes a sorted list of paths from that of `git ls-files --ignored --directory`. */
strv ignored_roots(struct arena *a, const strv *listing);
/* Whether `path` is one of the sorted `roots`, or lies below one. */
bool roots_cover(const strv *roots, const char *path);
/* Takes out of `paths`, which are in `worktree`, each included file that equals the operator's. */
bool includes_drop_copies(const struct repo *repo, const char *worktree, strv *paths,
			  struct err *e);
