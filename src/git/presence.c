#include "git/presence.h"

#include "base/fs.h"
#include "git/objects.h"

/* Each costs a merge. A squash is usually the first commit since the fork to touch its files. */
enum {
	MAX_COMMITS_TRIED = 50,
	MAX_PATHS_NAMED = 100,
};

struct search {
	const struct repo *repo;
	const struct branch *trunk, *branch;
	const char *base;
	strv paths; /* that the branch changes */
};

static bool paths_between(const struct repo *repo, const char *from, const char *to, strv *paths,
			  struct err *e)
{
	file_change_list changes;

	if (!git_diff(repo, from, to, &changes, e))
		return false;
	*paths = changed_paths(repo->arena, &changes);
	strv_sort(paths);
	return true;
}

/* A merge is reverted if every file that it changed is as it was before. */
static bool judge_merge(const struct search *s, const char *merge, const char *before,
			enum presence *presence, struct err *e)
{
	strv brought;
	strv since;

	if (!paths_between(s->repo, before, merge, &brought, e) ||
	    !paths_between(s->repo, before, s->trunk->commit, &since, e))
		return false;
	if (brought.len)
		*presence =
			strv_count_shared(&brought, &since) ? PRESENCE_LANDED : PRESENCE_LACKING;
	return true;
}

static bool judge_ancestor(const struct search *s, enum presence *presence, struct err *e)
{
	strv merges;

	*presence = PRESENCE_TRIVIAL;
	if (!git_lines(s->repo,
		       ARGV("rev-list", "--merges", "--first-parent", "--parents", s->trunk->commit,
			    "--not", s->base, "--"),
		       &merges, e))
		return false;
	vec_each (line, &merges) {
		strv family = strv_split(s->repo->arena, *line, ' ');

		if (family.len == 3 && str_equal(family.items[2], s->base))
			return judge_merge(s, family.items[0], family.items[1], presence, e);
	}
	return true;
}

/* Looks for a commit of trunk to which the branch had nothing to add. */
static bool search_history(const struct search *s, enum presence *presence, struct err *e)
{
	struct arena *a = s->repo->arena;
	strv args = {0};
	strv commits;

	strv_extend(a, &args,
		    ARGV("rev-list", "--reverse", "--no-commit-header", "--format=%H %T",
			 s->trunk->commit, "--not", s->base, "--"));
	for (size_t i = 0; i < s->paths.len && i < MAX_PATHS_NAMED; i++)
		strv_push(a, &args, s->paths.items[i]);
	if (!git_lines(s->repo, args.items, &commits, e))
		return false;
	for (size_t i = 0; i < commits.len && i < MAX_COMMITS_TRIED && !*presence; i++) {
		strv ids = strv_split(a, commits.items[i], ' ');
		const char *tree;
		strv conflicts;

		if (!git_merge(s->repo, ids.items[0], s->branch->commit, &tree, &conflicts, e))
			return false;
		if (!conflicts.len && str_equal(tree, ids.items[1]))
			*presence = PRESENCE_LANDED;
	}
	return true;
}

static bool judge_by_merging(const struct search *s, enum presence *presence, struct err *e)
{
	const char *tree;
	strv conflicts;
	strv added;

	if (!git_merge(s->repo, s->trunk->commit, s->branch->commit, &tree, &conflicts, e))
		return false;
	if (conflicts.len)
		return search_history(s, presence, e);
	if (!paths_between(s->repo, s->trunk->commit, tree, &added, e))
		return false;
	if (!added.len)
		*presence = PRESENCE_LANDED;
	/* If all of it still applies, trunk never had it or has reverted it. */
	return !added.len || added.len >= s->paths.len || search_history(s, presence, e);
}

/* A merge adds objects, so they go to a folder of their own. */
static bool judge_diverged(struct search *s, enum presence *presence, struct err *e)
{
	struct search trial;
	struct repo aside;
	struct err left_behind;
	const char *objects;

	if (!paths_between(s->repo, s->base, s->branch->commit, &s->paths, e))
		return false;
	*presence = s->paths.len ? PRESENCE_LACKING : PRESENCE_TRIVIAL;
	if (!s->paths.len || str_equal(s->base, s->trunk->commit))
		return true;
	if (!fs_make_temporary_dir(s->repo->arena, "dacli-objects", &objects, e))
		return false;
	trial = *s;
	trial.repo = &aside;

	bool ok = repo_divert(s->repo, objects, &aside, e) && judge_by_merging(&trial, presence, e);
	fs_remove_tree(objects, &left_behind);
	return ok;
}

bool presence_find(const struct repo *repo, const struct branch *trunk, const struct branch *branch,
		   enum presence *presence, struct err *e)
{
	struct search s = {repo, trunk, branch};

	*presence = PRESENCE_LACKING;
	if (!git_merge_base(repo, trunk->commit, branch->commit, &s.base, e))
		return false;
	if (str_equal(s.base, branch->commit))
		return judge_ancestor(&s, presence, e);
	return !s.base || judge_diverged(&s, presence, e);
}
