/*
 * The ignored files of a removed worktree. They are often secrets, and every run can read git's
 * objects, so they are kept as plain files in a folder of .git that no sandbox shows.
 */
#pragma once

#include "git/repo.h"

const char *ignored_folder(const struct repo *repo, const char *id);
/* `paths` are relative to `worktree`, which is about to be deleted. */
bool ignored_save(const struct repo *repo, const char *worktree, const strv *paths, const char **id,
		  struct err *e);
/* Does nothing if the operator has deleted the folder. */
bool ignored_restore(const struct repo *repo, const char *worktree, const char *id, struct err *e);
