#include "land/candidate.h"

#include "run/attribution.h"

bool candidate_build(const struct runner *runner, const char *trunk, const char *branch,
		     struct candidate *c, struct err *e)
{
	const struct repo *repo = &runner->repo;
	const char *base;

	*c = (struct candidate){.trunk.name = trunk, .branch.name = branch};
	if (!branches_read(repo, BRANCHES(&c->trunk, &c->branch), e))
		return false;
	if (!c->trunk.commit)
		return err_set(e, ERR_FAILED, "the branch %s is gone; restore it", trunk);
	c->tree = c->branch.commit ? c->branch.tree : c->trunk.tree;
	if (!c->branch.commit)
		return true;

	if (!git_merge_base(repo, c->trunk.commit, c->branch.commit, &base, e))
		return false;
	if (!base)
		return err_set(e, ERR_FAILED, "%s shares no history with %s; rename or delete it",
			       branch, trunk);
	c->behind = !str_equal(base, c->trunk.commit);
	return (!c->behind ||
		git_merge(repo, c->trunk.commit, c->branch.commit, &c->tree, &c->conflicts, e)) &&
	       git_diff(repo, c->trunk.commit, c->tree, &c->changes, e);
}

bool candidate_is_empty(const struct candidate *c)
{
	return !c->conflicts.len && !c->changes.len;
}

const char *candidate_conflicts_text(struct arena *a, const struct candidate *c, const strv *paths)
{
	return str_format(a, "it conflicts with %s in %s", c->trunk.name, strv_summary(a, paths));
}

const char candidate_conflicts_advice[] =
	"Trunk is now merged in. Resolve those files so that both changes hold, and remove every "
	"conflict marker.";

bool candidate_resume_point(const struct runner *runner, const struct candidate *c,
			    const char **commit, struct err *e)
{
	const struct commit_draft merge = {
		.tree = c->tree,
		.parents = {c->branch.commit, c->trunk.commit},
		.message = str_format(runner->ws->arena, "Merge %s into %s\n", c->trunk.name,
				      c->branch.name),
		.author = agent_as_person(runner->ws, runner->caller->id, NULL),
	};

	*commit = str_or(c->branch.commit, c->trunk.commit);
	return !c->behind || git_commit(&runner->repo, &merge, commit, e);
}

bool candidate_commit(const struct runner *runner, const struct candidate *c, const char *tree,
		      const struct lease *author, const char **commit, struct err *e)
{
	struct commit_draft draft = attributed_commit(runner->ws, author);

	draft.tree = tree;
	draft.parents[0] = c->trunk.commit;
	draft.by_operator = true;
	return git_commit(&runner->repo, &draft, commit, e);
}
