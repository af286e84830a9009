#include "flow/task_pull.h"

#include "flow/pull_text.h"
#include "flow/stage.h"
#include "git/message.h"
#include "git/objects.h"
#include "git/push.h"
#include "git/remote.h"

int task_pull_number(const struct task *t)
{
	return doc_get_int(&t->doc, PULL_KEY);
}

bool task_pull_is_merged(const struct task *t, const struct branch *branch)
{
	const char *merged = doc_get(&t->doc, PULL_MERGED_KEY);

	return merged && (!branch->commit || str_equal(merged, branch->commit));
}

static void name_pull(const struct forge *forge, struct task *t, const struct pull *pull)
{
	if (task_pull_number(t) != pull->number)
		task_log(t, "%s: %s", forge->runner->caller->id, pull->url);
	doc_set(&t->doc, LANDS_BY_KEY, "pr");
	doc_set_int(&t->doc, PULL_KEY, pull->number);
}

static bool require_base(const struct forge *forge, const struct pull *pull, struct err *e)
{
	return str_equal(pull->base, forge->trunk.name) ||
	       err_set(e, ERR_REFUSED,
		       "pull request #%d goes to %s, not %s; change its base, or land it with "
		       "`dacli pr land --into`",
		       pull->number, pull->base, forge->trunk.name);
}

static bool have_same_tree(const struct repo *repo, const char *x, const char *y)
{
	struct err collected;
	const char *trees[2];

	return x && git_tree_of(repo, x, &trees[0], &collected) &&
	       git_tree_of(repo, y, &trees[1], &collected) && str_equal(trees[0], trees[1]);
}

/* Where GitHub made the very tree that was checked, its commit takes over the evidence. */
static bool note_merged(struct forge *forge, struct task *t, const struct branch *branch,
			const struct pull *pull, struct err *e)
{
	const struct repo *repo = &forge->runner->repo;
	const char *commit = pull->merge_commit;
	auto_txn struct txn txn = {0};

	if (task_pull_is_merged(t, branch))
		return true;
	if (!git_contains(repo, forge->trunk.commit, commit))
		return err_set(e, ERR_REFUSED,
			       "pull request #%d is merged, but %s lacks its commit so far; run "
			       "this again",
			       pull->number, forge->trunk.name);
	if (!task_begin(forge->runner->ws, &txn, t, e))
		return false;
	name_pull(forge, t, pull);
	task_log(t, "pull request #%d was merged as %s", pull->number,
		 git_short(repo->arena, commit));
	doc_set(&t->doc, VERIFIED_KEY,
		have_same_tree(repo, doc_get(&t->doc, VERIFIED_KEY), commit) ? commit : NULL);
	doc_set(&t->doc, PULL_MERGED_KEY, str_or(branch->commit, pull->head_commit));
	task_save(&txn, t);
	return txn_commit(&txn, e);
}

/* One that the task does not name may still be its own, if the reply was lost. */
bool task_pull_is_current(const struct task *t, const struct branch *branch,
			  const struct pull *pull)
{
	if (pull->state == PULL_OPEN || task_pull_number(t))
		return pull->state == PULL_OPEN || task_pull_number(t) == pull->number;
	return pull->state == PULL_MERGED && branch->commit && !doc_get(&t->doc, "generation");
}

bool task_pull_take_in(struct forge *forge, struct task *t, struct branch *branch,
		       const struct pull **pull, struct err *e)
{
	const struct repo *repo = &forge->runner->repo;
	const struct pull *seen = *pull;

	*pull = seen && task_pull_is_current(t, branch, seen) ? seen : NULL;
	if (!*pull || seen->state == PULL_CLOSED)
		return true;
	if (!require_base(forge, seen, e))
		return false;
	if (forge->runner->ws->dry_run)
		return true;
	if (seen->state == PULL_OPEN)
		return remote_fast_forward(repo, branch, seen->head_commit, e);
	if (branch->commit && !remote_fetch_commit(repo, seen->head_commit, e))
		return false;
	if (branch->commit && !git_contains(repo, seen->head_commit, branch->commit))
		*pull = NULL; /* what it has gained needs another */
	return !*pull || note_merged(forge, t, branch, seen, e);
}

/* GitHub keeps the commits of a pull request that is over, so nothing is lost with its branch. */
static bool drop_remote_branch(struct forge *forge, const struct pull *pull, struct err *e)
{
	struct err gone_or_moved;
	bool is_base;

	if (!forge_done(forge,
			pulls_exist_into(&forge->gh, &forge->outlet.link, pull->head, &is_base, e)))
		return false;
	if (is_base)
		return err_set(e, ERR_REFUSED,
			       "deleting the old %s on GitHub would close the pull requests into "
			       "it; give them another base",
			       pull->head);
	push_removal(&forge->runner->repo, pull->head, pull->head_commit, &gone_or_moved);
	return true;
}

static bool push(struct forge *forge, const struct offer *offer, const struct pull *pull,
		 struct err *e)
{
	const struct repo *repo = &forge->runner->repo;

	if (pull && pull->state == PULL_OPEN && str_equal(pull->head_commit, offer->head))
		return true;
	if (!forge_follow(forge, e) || !forge_require_level(forge, e) ||
	    !forge_vet_history(repo, &(struct branch){offer->branch, offer->head}, e) ||
	    !outlet_confirm(&forge->outlet, false, e))
		return false;
	if (pull && pull->state != PULL_OPEN &&
	    !git_contains(repo, offer->head, pull->head_commit) &&
	    !drop_remote_branch(forge, pull, e))
		return false;
	return push_commit(repo, offer->branch, offer->head, e);
}

static bool note_published(struct forge *forge, struct task *t, const struct pull *pull,
			   struct err *e)
{
	auto_txn struct txn txn = {0};

	if (!task_begin(forge->runner->ws, &txn, t, e))
		return false;
	name_pull(forge, t, pull);
	doc_set(&t->doc, PULL_MERGED_KEY, NULL);
	doc_set(&t->doc, HELD_KEY, NULL);
	doc_set(&t->doc, HELD_INTO_KEY, NULL);
	stage_set(t, t->file.status == TASK_DONE ? STAGE_NONE : STAGE_IN_REVIEW);
	if (t->file.status == TASK_OPEN)
		t->file.status = TASK_ACTIVE;
	task_save(&txn, t);
	return txn_commit(&txn, e);
}

bool task_pull_publish(struct forge *forge, const struct offer *offer, const struct pull **pull,
		       struct err *e)
{
	bool is_open = *pull && (*pull)->state == PULL_OPEN;
	struct pull_draft draft;

	if ((is_open && !require_base(forge, *pull, e)) || !forge_admit(forge, e))
		return false;
	forge_note_effect(forge);
	if (!forge_done(forge, push(forge, offer, *pull, e) && pull_text(forge, offer, &draft, e) &&
				       (is_open ? pull_refresh(&forge->outlet, &draft, *pull, e)
						: pull_create(&forge->outlet, &draft, pull, e))))
		return false;
	if (!*pull) /* a dry run opens none */
		return true;
	if (!is_open)
		report_step(forge->runner->ws->report, "opened %s", (*pull)->url);
	return note_published(forge, offer->task, *pull, e);
}

/* A squash keeps the trailers that `blame` and `cleanup` go by. */
static bool plan_merge(struct forge *forge, const struct offer *offer, const struct pull *pull,
		       struct pull_merge *merge, struct err *e)
{
	const struct repo *repo = &forge->runner->repo;

	merge->head_commit = offer->head;
	merge->title = str_format(repo->arena, "%s (#%d)", offer->task->title, pull->number);
	if (!git_message_of(repo, offer->verified, MESSAGE_TRAILERS, &merge->message, e) ||
	    !forge_admit(forge, e))
		return false;
	merge->method = forge->forbids_squash ? MERGE_COMMIT : merge->method;
	forge_note_effect(forge);
	return true;
}

bool task_pull_merge(struct forge *forge, const struct offer *offer, const struct pull **pull,
		     enum merge_method method, struct err *e)
{
	struct pull_merge merge = {.method = method};

	if (!plan_merge(forge, offer, *pull, &merge, e) ||
	    !forge_done(forge, pull_merge(&forge->outlet, &merge, pull, e)))
		return false;
	if (!drop_remote_branch(forge, *pull, e))
		report_step(forge->runner->ws->report, "the branch is kept: %s", e->text);
	return (forge_follow(forge, e) ||
		err_wrap(e, "pull request #%d is merged", (*pull)->number)) &&
	       note_merged(forge, offer->task, &(struct branch){offer->branch, offer->head}, *pull,
			   e);
}

bool task_pull_queue(struct forge *forge, const struct offer *offer, const struct pull *pull,
		     enum merge_method method, struct err *e)
{
	struct pull_merge merge = {.method = method};

	return plan_merge(forge, offer, pull, &merge, e) &&
	       forge_done(forge, pull_enable_auto_merge(&forge->outlet, &merge, pull, e));
}
