#include "git/operation.h"

#include "base/fs.h"
#include "base/path.h"
#include "git/refs.h"

static const struct {
	const char *mark, *operation;
	bool is_ref; /* and so no file, in a repository that keeps its refs in reftables */
} MARKS[] = {
	{"MERGE_HEAD", "merge"},
	{"rebase-apply/applying", "git am"},
	{"CHERRY_PICK_HEAD", "cherry-pick", true},
	{"REVERT_HEAD", "revert", true},
};

bool operation_in(const struct repo *repo, const char *worktree, const char *own_dir,
		  const char **operation, struct err *e)
{
	bool has_reftables = fs_exists(path_join(repo->arena, repo->git_dir, "reftable"));
	struct repo there = *repo;

	there.root = worktree;
	*operation = NULL;
	for (size_t i = 0; i < COUNT_OF(MARKS) && !*operation; i++) {
		const char *commit = NULL;

		if (has_reftables && MARKS[i].is_ref &&
		    !ref_read(&there, MARKS[i].mark, &commit, e))
			return false;
		if (commit || fs_exists(path_join(repo->arena, own_dir, MARKS[i].mark)))
			*operation = MARKS[i].operation;
	}
	return true;
}

static bool is_rebasing(struct arena *a, const char *own_dir, const char *ref)
{
	return str_equal(fs_peek(a, path_join(a, own_dir, "rebase-merge/head-name")), ref) ||
	       str_equal(fs_peek(a, path_join(a, own_dir, "rebase-apply/head-name")), ref);
}

bool operation_rebasing(const struct repo *repo, const char *ref, const char **operation,
			struct err *e)
{
	struct arena *a = repo->arena;
	const char *linked = path_join(a, repo->git_dir, "worktrees");
	bool found = is_rebasing(a, repo->git_dir, ref);
	strv names;

	if (!fs_list(a, linked, "", &names, e))
		return false;
	vec_each (name, &names)
		found = found || is_rebasing(a, path_join(a, linked, *name), ref);
	*operation = found ? "rebase" : NULL;
	return true;
}
