#include "flow/loop_journal.h"

#include "flow/forge.h"
#include "flow/stage.h"
#include "store/task_finder.h"

#define AWAITED "pending_accept"

static const char *path_of(const struct workspace *ws, const struct project *project)
{
	return str_format(ws->arena, "loop/%s-journal.txt", project->slug);
}

static bool load(const struct workspace *ws, const struct project *project, struct doc *journal,
		 struct err *e)
{
	return doc_load_bare(ws->arena, workspace_path(ws, "%s", path_of(ws, project)), journal, e);
}

bool loop_journal_read(const struct workspace *ws, struct loop_settings *settings, struct err *e)
{
	struct doc journal;

	if (!load(ws, settings->project, &journal, e))
		return false;

	const char *tokens = doc_get(&journal, "window_tokens");
	return settings->window_tokens || !tokens ||
	       str_to_int(str_of(tokens), &settings->window_tokens) ||
	       err_set(e, ERR_REFUSED,
		       "window_tokens in " WORKSPACE_DIR
		       "/%s is not a count; mend it, or delete it",
		       path_of(ws, settings->project));
}

/* `entry` is "<seq> <branch> [generation=N] ...". NULL if its task has moved on since. */
static struct task *awaiting(struct task_finder *finder, const char *project, const char *entry)
{
	struct arena *a = finder->ws->arena;
	strv words = strv_split(a, entry, ' ');
	struct task *t =
		words.len ? task_finder_get(finder, str_format(a, "%s/%s", project, *words.items))
			  : NULL;

	if (!t || t->file.status == TASK_DONE || t->file.status == TASK_BLOCKED || stage_of(t))
		return NULL;
	vec_each (word, &words) {
		const char *generation = str_after(*word, "generation=");

		if (generation &&
		    !str_equal(generation, str_or(doc_get(&t->doc, "generation"), "0")))
			return NULL;
	}
	return t;
}

/* One with no pull request after all is left to be worked on. */
static bool put_in_review(struct forge *forge, struct task *t, struct err *e)
{
	const struct runner *runner = forge->runner;
	auto_txn struct txn txn = {0};
	const struct pull *pull;
	const char *branch;

	if (!task_branch_name(runner->ws, t, &branch, e) ||
	    !forge_find_pull(forge, branch, &pull, e))
		return false;
	if (!pull)
		return true;
	if (!task_begin(runner->ws, &txn, t, e))
		return false;
	t->file.status = TASK_ACTIVE;
	doc_set(&t->doc, "owner", runner->caller->id);
	doc_set(&t->doc, LANDS_BY_KEY, "pr");
	doc_set_int(&t->doc, PULL_KEY, pull->number);
	stage_set(t, STAGE_IN_REVIEW);
	task_log(t, "taken over from the loop's journal by %s: %s", runner->caller->id, pull->url);
	task_save(&txn, t);
	return txn_commit(&txn, e);
}

bool loop_journal_take_over(const struct runner *runner, const struct project *project,
			    struct err *e)
{
	struct workspace *ws = runner->ws;
	struct task_finder finder = task_finder_for(ws);
	struct buf kept = {ws->arena};
	auto_txn struct txn txn = {0};
	struct forge forge = {0};
	struct doc journal;

	if (!load(ws, project, &journal, e))
		return false;
	if (!doc_get(&journal, AWAITED))
		return true;

	strv lines = strv_split(ws->arena, str_dup(ws->arena, journal.text), '\n');
	vec_each (line, &lines) {
		const char *entry = str_after(*line, AWAITED ":");
		struct task *t = entry ? awaiting(&finder, project->slug, entry) : NULL;

		if (!entry)
			buf_printf(&kept, "%s\n", *line);
		if (t && !((forge.name || forge_open(runner, project, &forge, e)) &&
			   put_in_review(&forge, t, e)))
			return err_wrap(e, WORKSPACE_DIR "/%s has %s waiting for its pull request",
					path_of(ws, project), t->file.name);
	}
	if (!txn_begin(ws, &txn, e))
		return false;
	txn_put(&txn, path_of(ws, project), str_of(buf_text(&kept)));
	return txn_commit(&txn, e);
}
