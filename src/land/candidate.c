#include "land/candidate.h"

#include "git/refs.h"
#include "run/attribution.h"
#include "run/keep.h"

static struct commit_draft draft_of_callers(const struct runner *runner, const char *tree,
					    const char *message)
{
	return (struct commit_draft){
		.tree = tree,
		.message = message,
		.author = agent_as_person(runner->ws, runner->caller->id, NULL),
	};
}

/*
 * Where the branch's own work begins. After an amend, reset or rebase of trunk, that is above the
 * merge base, from which the dropped commits would land again as if they were the task's.
 */
static bool find_start(const struct repo *repo, struct candidate *c, const char **start,
		       struct err *e)
{
	const char *fork;
	bool is_a_runs;

	if (!git_fork_point(repo, branch_ref(repo->arena, c->trunk.name), c->branch.commit, &fork,
			    e))
		return false;
	*start = fork;
	if (str_equal(fork, c->trunk.commit))
		return true;
	if (!git_merge_base(repo, c->trunk.commit, c->branch.commit, start, e))
		return false;
	if (!fork || str_equal(fork, *start) || str_equal(fork, c->branch.commit))
		return true;

	/* A run's commit is still the task's, though trunk held it for a while. */
	if (!refs_point_at(repo, RUN_REFS, fork, &is_a_runs, e))
		return false;
	c->rewritten = !is_a_runs;
	*start = c->rewritten ? fork : *start;
	return true;
}

static bool merge_from(const struct runner *runner, const char *start, struct candidate *c,
		       struct err *e)
{
	const struct repo *repo = &runner->repo;

	return c->rewritten ? git_merge_from(repo, start, c->trunk.commit, c->branch.commit,
					     &c->tree, &c->conflicts, e)
			    : git_merge(repo, c->trunk.commit, c->branch.commit, &c->tree,
					&c->conflicts, e);
}

bool candidate_build_on(const struct runner *runner, const struct branch *onto, const char *branch,
			struct candidate *c, struct err *e)
{
	const struct repo *repo = &runner->repo;
	const char *start = NULL;

	*c = (struct candidate){.trunk.name = onto->name, .branch.name = branch};
	if (!branches_read(repo, BRANCHES(&c->trunk, &c->branch), e))
		return false;
	if (!c->trunk.commit)
		return err_set(e, ERR_FAILED, "the branch %s is gone; restore it", onto->name);
	if (c->branch.commit && !find_start(repo, c, &start, e))
		return false;
	if (onto->commit)
		c->trunk = *onto;
	c->tree = c->branch.commit ? c->branch.tree : c->trunk.tree;
	if (!c->branch.commit)
		return true;
	if (!start)
		return err_set(e, ERR_FAILED, "%s shares no history with %s; rename or delete it",
			       branch, onto->name);
	c->behind = !str_equal(start, c->trunk.commit);
	return (!c->behind || merge_from(runner, start, c, e)) &&
	       git_diff(repo, c->trunk.commit, c->tree, &c->changes, e);
}

bool candidate_build(const struct runner *runner, const char *trunk, const char *branch,
		     struct candidate *c, struct err *e)
{
	return candidate_build_on(runner, &(struct branch){trunk}, branch, c, e);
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
	struct commit_draft merge = draft_of_callers(
		runner, c->tree,
		str_format(runner->ws->arena, "Merge %s into %s\n", c->trunk.name, c->branch.name));

	/* Commits that trunk has dropped leave the branch's history too. */
	merge.parents[0] = c->rewritten ? c->trunk.commit : c->branch.commit;
	merge.parents[1] = c->rewritten ? NULL : c->trunk.commit;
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

bool candidate_merge(const struct runner *runner, const struct candidate *c, const char *task,
		     const char **commit, struct err *e)
{
	struct commit_draft draft = draft_of_callers(
		runner, c->tree, str_format(runner->ws->arena, "merge %s\n", task));

	draft.parents[0] = c->trunk.commit;
	draft.parents[1] = c->branch.commit;
	draft.by_operator = true;
	return git_commit(&runner->repo, &draft, commit, e);
}
