/* The files of a commit or a folder: listing them, and making a tree of them. */
#pragma once

#include "git/repo.h"

struct tree_file {
	const char *path, *oid;
	bool is_regular, is_executable;
	size_t size;
};

typedef VEC(struct tree_file) tree_file_list;

/* At every depth. */
bool git_tree_files(const struct repo *repo, const char *commit, tree_file_list *files,
		    struct err *e);
bool git_top_names(const struct repo *repo, const char *commit, strv *names, struct err *e);
bool git_differs_outside(const struct repo *repo, const char *from, const char *to,
			 const char *folder, bool *differs, struct err *e);
/* Those below `dir`, in the operator's checkout, that are tracked or could be. */
bool git_checkout_files(const struct repo *repo, const char *dir, strv *paths, struct err *e);
bool git_empty_tree(const struct repo *repo, const char **tree, struct err *e);

/* A folder that git sees apart from any checkout, so only its own .gitignore files count. */
struct loose_folder {
	const struct repo *repo;
	const char *dir;
	const char *index; /* a scratch file */
};

/* `left_out` are names at its top. */
bool folder_list(const struct loose_folder *folder, const char *const *left_out, strv *paths,
		 struct err *e);
/*
 * A tree that holds only `files`, below `prefix`. Set their `path` and `is_executable`. They are
 * stored byte for byte: no filter or line-ending rule applies.
 */
bool folder_store(const struct loose_folder *folder, const tree_file_list *files,
		  const char *prefix, const char **tree, struct err *e);
