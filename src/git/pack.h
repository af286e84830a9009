/* Moving objects between two repositories that share no disk. */
#pragma once

#include "git/repo.h"

/* Each tag as "<id> <ref>", one to a line. They are listed once. */
bool git_tags(struct repo *repo, const char **tags, struct err *e);
/* That list as the file packed-refs. */
struct str git_tags_file(struct arena *a, const char *tags);
/* The ids in it. `tags` may be NULL. */
strv git_tagged(struct arena *a, const char *tags);

/*
 * Starts a git that prints a pack of all that `wants` lead to and `haves` do not. All are object
 * ids, and `haves` may be unknown here.
 */
bool pack_start(const struct repo *repo, const strv *wants, const strv *haves, struct proc *packer,
		struct err *e);
/* Hands `sink` a pack of what `tree` has and the tree of the commit `base` has not. */
bool pack_tree(const struct repo *repo, const char *tree, const char *base,
	       void (*sink)(void *context, struct str bytes), void *context, struct err *e);

/* Packs and prunes, if git thinks it time. */
bool git_tidy(const struct repo *repo, struct err *e);
/* Fails unless every object is there that the tags, and the refs below `folder`, lead to. */
bool git_require_whole(const struct repo *repo, const char *folder, struct err *e);

/* A pack as it arrives, in a file with no name. Set the first three members, `fd` to -1. */
struct pack_spool {
	const struct repo *repo;
	const char *dir;
	int fd;
	size_t size;
};

bool pack_spool_add(struct pack_spool *s, struct str bytes, struct err *e);
/* Adds it to the repository as it is. */
bool pack_store(const struct pack_spool *s, struct err *e);
/* For a pack that is not trusted: every object must be well formed, and all that it names there. */
bool pack_store_checked(const struct pack_spool *s, struct err *e);
/* It can then take another. */
void pack_spool_close(struct pack_spool *s);
#define auto_spool CLEANUP(pack_spool_close)
