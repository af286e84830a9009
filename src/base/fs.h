/* Files and folders. */
#pragma once

#include <sys/types.h>

#include "base/err.h"
#include "base/str.h"

/* Starts the name of a file that is written beside the one that it will replace. */
#define ASIDE_PREFIX ".dacli-tmp-"

/* Closes *fd unless it is negative, and sets it to -1. */
void fd_close(int *fd);
#define auto_close CLEANUP(fd_close)
/* Sets errno when it fails. */
bool fd_write_all(int fd, struct str bytes);
/* Copies `size` bytes, or as many as there are. Sets errno when it fails. */
bool fd_copy(int from, int to, off_t size);
/* False if the descriptor fails or ends first. */
bool fd_read_exact(int fd, void *into, size_t len);
/* fs_read for the result of an open() of `path`, which may have failed. */
bool fd_read_file(struct arena *a, int fd, const char *path, size_t limit, struct str *content,
		  struct err *e);

/* True for a dangling link too. */
bool fs_exists(const char *path);
bool fs_is_dir(const char *path);
bool fs_is_file(const char *path);
/* NULL if the path does not resolve. */
const char *fs_realpath(struct arena *a, const char *path);
/* NULL if the path is not a link. */
const char *fs_readlink(struct arena *a, const char *path);

/* Reads a regular file of at most `limit` bytes and adds a NUL. A missing one is ERR_NOT_FOUND. */
bool fs_read(struct arena *a, const char *path, size_t limit, struct str *content, struct err *e);
/* The same, but a missing file is a success with content->ptr set to NULL. */
bool fs_read_optional(struct arena *a, const char *path, size_t limit, struct str *content,
		      struct err *e);
/* The trimmed text of a small file that only offers a hint; NULL if it cannot be read. */
const char *fs_peek(struct arena *a, const char *path);

/*
 * Replaces a file so that readers, and a crash, see all of the old or all of the new. Keeps its
 * permissions, or gives a new one `mode`. Makes missing folders.
 */
bool fs_replace(const char *path, struct str content, mode_t mode, struct err *e);
/* The same, through a temporary name that the caller has to itself. */
bool fs_replace_via(const char *aside, const char *path, struct str content, mode_t mode,
		    struct err *e);

/* A NULL content removes the file. */
struct fs_update {
	const char *path;
	struct str content;
	mode_t mode;
};

/*
 * fs_replace or fs_unlink for each, in order. All new contents are written to `staging` first, so a
 * crash leaves nothing beside the files. The caller has that folder to itself.
 */
bool fs_update_all(const char *staging, const struct fs_update *updates, size_t count,
		   struct err *e);
/* A plain write, for scratch files that nothing reads after a crash. Makes missing folders. */
bool fs_write(const char *path, struct str content, mode_t mode, struct err *e);
/* Removes a file durably. A missing one is a success. */
bool fs_unlink(const char *path, struct err *e);
bool fs_mkdirs(const char *path, struct err *e);
/* Makes a private folder in TMPDIR, and gives its real path. */
bool fs_make_temporary_dir(struct arena *a, const char *prefix, const char **dir, struct err *e);

/* The sorted names in a folder that end in `suffix`, without hidden ones. None if it is missing. */
bool fs_list(struct arena *a, const char *dir, const char *suffix, strv *names, struct err *e);
/* Removes whatever is at `path`, at any depth and with any permissions, never following links. */
bool fs_remove_tree(const char *path, struct err *e);
