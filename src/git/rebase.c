#include "git/rebase.h"

#include "git/history.h"
#include "git/objects.h"

struct pick {
	const char *commit;
	strv parents;
	struct commit_draft draft;
};

struct picks {
	struct arena *arena;
	VEC(struct pick) list;
};

static void add_pick(void *context, const struct commit_facts *facts)
{
	struct picks *picks = context;
	struct arena *a = picks->arena;
	const struct commit_draft draft = {
		.message = str_dup(a, str_of(facts->message)),
		.author = {str_dup(a, str_of(facts->name)), str_dup(a, str_of(facts->email))},
		.date = str_dup(a, str_of(facts->date)),
		.by_operator = true};

	vec_push(a, &picks->list,
		 {str_dup(a, str_of(facts->commit)), strv_split(a, facts->parents, ' '), draft});
}

static bool replay(const struct repo *repo, struct pick *pick, const char **tip, strv *conflicts,
		   struct err *e)
{
	struct commit_draft *draft = &pick->draft;
	const char *merged = pick->parents.len > 1 ? pick->parents.items[1] : NULL;
	const char *before;

	if (!pick->parents.len || pick->parents.len > COUNT_OF(draft->parents))
		return err_set(e, ERR_REFUSED, "%s has %zu parents; rebase it with git",
			       git_short(repo->arena, pick->commit), pick->parents.len);
	if (!git_tree_of(repo, *tip, &before, e) ||
	    !git_merge_from(repo, pick->parents.items[0], *tip, pick->commit, &draft->tree,
			    conflicts, e))
		return false;
	draft->parents[0] = *tip;
	draft->parents[1] = git_contains(repo, *tip, merged) ? NULL : merged;
	return conflicts->len || (str_equal(draft->tree, before) && !draft->parents[1]) ||
	       git_commit(repo, draft, tip, e);
}

bool git_rebase(const struct repo *repo, const char *tip, const char *onto, const char **rebased,
		strv *conflicts, struct err *e)
{
	struct picks picks = {repo->arena};
	strv range = {0};

	*rebased = onto;
	*conflicts = (strv){0};
	strv_extend(repo->arena, &range, ARGV(tip, str_format(repo->arena, "^%s", onto)));
	if (!git_visit_commits(repo, ARGV("--first-parent", "--reverse"), &range, add_pick, &picks,
			       e))
		return false;
	vec_each (pick, &picks.list)
		if (!conflicts->len && !replay(repo, pick, rebased, conflicts, e))
			return false;
	return true;
}
