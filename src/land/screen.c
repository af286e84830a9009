#include "land/screen.h"

#include "base/secrets.h"
#include "git/search.h"
#include "land/criteria.h"
#include "land/signoff.h"
#include "land/test_lists.h"
#include "run/attribution.h"
#include "run/fence.h"

/* Returns false on an error, and true with or without an objection. */
typedef bool stage(const struct runner *runner, struct entrant *entrant, struct err *e);

static bool object(struct entrant *entrant, enum verdict_kind kind, const char *summary,
		   const char *advice)
{
	entrant->objection = (struct verdict){kind, summary, advice};
	return true;
}

static bool screen_merge(const struct runner *runner, struct entrant *entrant, UNUSED struct err *e)
{
	const struct candidate *c = &entrant->candidate;

	if (entrant->standard->pinned && !str_equal(entrant->standard->pinned, c->branch.commit))
		return object(entrant, VERDICT_REJECTED,
			      "its branch has just moved; run this again", NULL);
	if (candidate_is_empty(c))
		return object(
			entrant, VERDICT_REJECTED, NOTHING_CHANGED,
			"No file differs from trunk. Make the change that the task asks for.");
	return !c->conflicts.len ||
	       object(entrant, VERDICT_REJECTED,
		      candidate_conflicts_text(runner->ws->arena, c, &c->conflicts),
		      candidate_conflicts_advice);
}

static bool screen_fence(const struct runner *runner, struct entrant *entrant, struct err *e)
{
	struct arena *a = runner->ws->arena;
	strv violations;

	if (!fence_violations(&runner->repo, &entrant->candidate.changes,
			      &entrant->standard->rules.claims, &violations, e))
		return false;
	return !violations.len ||
	       object(entrant, VERDICT_REJECTED,
		      str_format(a, "it changes %s", strv_summary(a, &violations)),
		      "Only the claimed paths may differ from trunk.");
}

static bool object_to_tokens(const struct runner *runner, struct entrant *entrant,
			     const strv *paths)
{
	struct arena *a = runner->ws->arena;

	return object(entrant, VERDICT_REJECTED,
		      str_format(a, "it adds an agent's token in %s", strv_summary(a, paths)),
		      "Take the token out of those files.");
}

/* For conflict markers, and for tokens: a snapshot has none, but anyone may commit to a branch. */
static bool screen_contents(const struct runner *runner, struct entrant *entrant, struct err *e)
{
	struct arena *a = runner->ws->arena;
	const struct candidate *c = &entrant->candidate;
	const char *token = token_pattern(a);
	bool is_suspect;
	strv paths;

	if (!git_diff_mentions(&runner->repo, c->trunk.commit, c->tree,
			       str_format(a, GIT_CONFLICT_MARKER "|%s", token), &is_suspect, e))
		return false;
	if (!is_suspect)
		return true;
	if (!git_added_matches(&runner->repo, c->trunk.commit, c->tree, GIT_CONFLICT_MARKER, &paths,
			       e))
		return false;
	if (paths.len)
		return object(
			entrant, VERDICT_REJECTED,
			str_format(a, "it leaves conflict markers in %s", strv_summary(a, &paths)),
			"Make both changes hold there, and remove every marker.");
	if (!git_added_matches(&runner->repo, c->trunk.commit, c->tree, token, &paths, e))
		return false;
	return !paths.len || object_to_tokens(runner, entrant, &paths);
}

static bool screen_names(const struct runner *runner, struct entrant *entrant, UNUSED struct err *e)
{
	struct arena *a = runner->ws->arena;
	strv added = {0};
	strv paths = {0};

	vec_each (change, &entrant->candidate.changes)
		if (!change->old_mode)
			strv_push(a, &added, change->path);
	git_note_matching_name(a, &added, token_pattern(a), &paths);
	return !paths.len || object_to_tokens(runner, entrant, &paths);
}

/* A merge brings each commit of the branch along, with what a later one took out again. */
static bool screen_history(const struct runner *runner, struct entrant *entrant, struct err *e)
{
	const struct candidate *c = &entrant->candidate;
	strv paths = {0};

	if (entrant->standard->keeps_history &&
	    !git_history_adds(&runner->repo, ARGV(c->branch.commit, "--not", c->trunk.commit),
			      token_pattern(runner->ws->arena), &paths, e))
		return false;
	return !paths.len || object_to_tokens(runner, entrant, &paths);
}

static bool make_commit(const struct runner *runner, struct entrant *entrant, struct err *e)
{
	const struct candidate *c = &entrant->candidate;
	const struct task *t = entrant->task;

	if (!entrant->standard->rules.checks.len && !entrant->standard->allows_unchecked)
		return object(entrant, VERDICT_UNCHECKED, "there is no check to verify it with",
			      NULL);
	entrant->author = (struct lease){
		.task = t->file.name, .title = t->title, .agent = runner->caller->id};
	if (!attribution_read(runner->ws, &runner->repo, c->trunk.commit, c->branch.commit,
			      &entrant->author, e))
		return false;
	/* A merge would bring back into trunk's history the commits that it has dropped. */
	if (entrant->standard->keeps_history && !c->rewritten)
		return candidate_merge(runner, c, t->file.name, &entrant->commit, e);
	return candidate_commit(runner, c, c->tree, &entrant->author, &entrant->commit, e);
}

bool screen_criteria(const struct runner *runner, struct entrant *entrant, struct err *e)
{
	if (entrant->standard->leaves_criteria)
		return task_load(runner->ws, &entrant->task->file, entrant->task, e);
	return criteria_unattested(runner->ws, entrant->task, entrant->standard->attempt,
				   &entrant->standard->rules.checks, &entrant->unattested, e);
}

/* From the task as it was just read, so that no caller can leave the review out. */
static bool find_reviewer(UNUSED const struct runner *runner, struct entrant *entrant,
			  UNUSED struct err *e)
{
	if (!signoff_of(entrant->task, entrant->candidate.tree).tree)
		entrant->reviewer = doc_get(&entrant->task->doc, REVIEWER_KEY);
	return true;
}

static bool find_goalposts(const struct runner *runner, struct entrant *entrant, struct err *e)
{
	const struct candidate *c = &entrant->candidate;
	struct goalposts *found = &entrant->goalposts;

	if (!goalposts_find(&runner->repo, c->trunk.commit, entrant->commit, &c->changes,
			    &entrant->standard->rules, found, e) ||
	    !test_lists_add_shortened(&runner->repo, &c->changes, &entrant->standard->rules.claims,
				      found, e))
		return false;
	if (str_equal(entrant->standard->approved, c->branch.commit))
		*found = (struct goalposts){.build_files = found->build_files};
	return true;
}

bool screen(const struct runner *runner, struct entrant *entrant, struct err *e)
{
	static stage *const STAGES[] = {screen_merge,	 screen_names,	screen_contents,
					screen_history,	 screen_fence,	make_commit,
					screen_criteria, find_reviewer, find_goalposts};

	for (size_t i = 0; i < COUNT_OF(STAGES) && !entrant->objection.kind; i++)
		if (!STAGES[i](runner, entrant, e))
			return false;
	return true;
}

bool screen_is_clear(const struct entrant *entrant)
{
	return !entrant->objection.kind && !entrant->unattested.len && !entrant->reviewer &&
	       !entrant->goalposts.protected_paths.len;
}
