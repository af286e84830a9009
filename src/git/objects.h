/* Commits and trees. Nothing here touches a ref, the operator's index or a checkout. */
#pragma once

#include "git/repo.h"

bool git_is_object_id(const char *name);

struct person {
	const char *name, *email;
};

struct commit_draft {
	const char *tree;
	const char *parents[2];
	const char *message;
	struct person author;
	bool by_operator; /* the operator is its committer, if git knows who that is */
	const char *date; /* the author's, in git's raw form; NULL for now */
};

bool git_commit(const struct repo *repo, const struct commit_draft *draft, const char **commit,
		struct err *e);
/* NULL when the two share no history. */
bool git_merge_base(const struct repo *repo, const char *x, const char *y, const char **base,
		    struct err *e);
/* Whether `part` is in the history of `commit`. False too if either is NULL or is not here. */
bool git_contains(const struct repo *repo, const char *commit, const char *part);
/* The newest commit of `commit`'s history that `ref` once named; NULL if its reflog cannot say. */
bool git_fork_point(const struct repo *repo, const char *ref, const char *commit, const char **fork,
		    struct err *e);
/* Both fail if there is no such commit. */
bool git_commit_of(const struct repo *repo, const char *revision, const char **commit,
		   struct err *e);
bool git_tree_of(const struct repo *repo, const char *commit, const char **tree, struct err *e);
bool git_has_path(const struct repo *repo, const char *commit, const char *path, bool *has,
		  struct err *e);

/* With conflicts, `tree` holds conflict markers in those that are files. */
bool git_merge(const struct repo *repo, const char *ours, const char *theirs, const char **tree,
	       strv *conflicts, struct err *e);
/* Applies to `ours` only what `theirs` has changed since its ancestor `base`. */
bool git_merge_from(const struct repo *repo, const char *base, const char *ours, const char *theirs,
		    const char **tree, strv *conflicts, struct err *e);
/* The markers that git_merge writes. An attribute can shorten them, but a short > is a quote. */
#define GIT_CONFLICT_MARKER "^(<{2,}|>{7,}) [0-9a-f]{40}"

enum {
	GIT_MODE_LINK = 0120000
};

/* A mode of 0 means that the file is not there on that side. */
struct file_change {
	const char *path;
	unsigned old_mode, new_mode;
	const char *old_oid, *new_oid;
};

typedef VEC(struct file_change) file_change_list;

/* Sorted by path. A rename is a removal and an addition. */
bool git_diff(const struct repo *repo, const char *from, const char *to, file_change_list *changes,
	      struct err *e);
/* From the fields of a diff in git's raw format. */
bool git_parse_diff(struct arena *a, const strv *fields, file_change_list *changes, struct err *e);
/* The old sides, as input for `update-index -z --index-info`. */
struct str git_old_entries(struct arena *a, const file_change_list *changes);
strv changed_paths(struct arena *a, const file_change_list *changes);
/* `tree` with the old side of `changes` put back. Overwrites the file `scratch_index`. */
bool git_tree_reverting(const struct repo *repo, const char *tree, const file_change_list *changes,
			const char *scratch_index, const char **reverted, struct err *e);

/* Both fields are NULL for a name that leads to no file. */
struct blob {
	const char *oid;
	const char *text;
};

/* Reads `names` (object ids, or <commit>:<path>) into `blobs`, following links inside the tree. */
bool git_read_blobs(const struct repo *repo, const strv *names, struct blob **blobs, struct err *e);
/* The same for `paths` in one commit. */
bool git_read_files(const struct repo *repo, const char *commit, const char *const *paths,
		    struct blob **blobs, struct err *e);
