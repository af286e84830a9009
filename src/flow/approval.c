/* `approve`: the owner's word on a change that was held. */
#include "flow/delivery.h"
#include "flow/stage.h"
#include "flow/tally.h"
#include "flow/work.h"

static bool record_approval(const struct runner *runner, struct task *t, struct err *e)
{
	struct branch branch = {0};
	auto_txn struct txn txn = {0};

	if (!task_branch_name(runner->ws, t, &branch.name, e) ||
	    !task_begin(runner->ws, &txn, t, e) ||
	    !branches_read(&runner->repo, BRANCHES(&branch), e))
		return false;
	/* A task that was accepted ahead of its landing is done, and can still be held. */
	bool is_over = t->file.status == TASK_DONE && !doc_get(&t->doc, HELD_INTO_KEY);
	if (!actor_may_change(runner->caller, task_owner(t)))
		return err_set(e, ERR_REFUSED, "only %s, the owner of %s, can approve it; ask them",
			       str_or(task_owner(t), "a writer"), t->file.name);
	/* Given already, by a command that was then cut short. */
	if (!is_over && branch.commit && str_equal(branch.commit, doc_get(&t->doc, APPROVED_KEY)))
		return true;
	if (stage_of(t) != STAGE_HELD || is_over)
		return err_set(e, ERR_REFUSED,
			       "%s is not waiting for approval; see `dacli task status %s`",
			       t->file.name, task_ref(t));
	if (!branch.commit || !str_equal(branch.commit, doc_get(&t->doc, HELD_KEY)))
		return err_set(e, ERR_REFUSED,
			       "%s has changed since it was held; run `dacli %s --task %s` first",
			       branch.name, doc_get(&t->doc, HELD_INTO_KEY) ? "merge" : "work",
			       task_ref(t));
	doc_set(&t->doc, APPROVED_KEY, branch.commit);
	task_log(t, "approved by %s at %s", runner->caller->id,
		 git_short(runner->ws->arena, branch.commit));
	task_save(&txn, t);
	return txn_commit(&txn, e);
}

/* The command that was held has passed its gates, so one with no check said --allow-unverified. */
static bool resume_merge(struct runner *runner, struct task *t, const struct job_options *options,
			 struct datum *result, struct err *e)
{
	const struct delivery how = {.lands = !options->no_land,
				     .into = doc_get(&t->doc, HELD_INTO_KEY),
				     .mode = doc_get(&t->doc, LANDS_BY_KEY) ? "pr" : "local",
				     .no_merge = true,
				     .allow_unverified = true,
				     .cooperative = options->launch.cooperative};

	return deliver(runner, &how, &(task_list){t, 1}, result, e);
}

bool approve(struct runner *runner, struct task *t, const struct job_options *options,
	     struct datum *result, struct err *e)
{
	if (doc_get(&t->doc, HELD_INTO_KEY))
		return runner_open_for(runner, &options->launch, e) &&
		       record_approval(runner, t, e) && resume_merge(runner, t, options, result, e);

	struct tally tally = tally_start(runner->ws, result);
	if (!runner_open_for(runner, &options->launch, e) || !record_approval(runner, t, e))
		return false;
	tally_run(&tally, &(struct job){runner, options}, &t->file);
	return tally_conclude(&tally, options, e);
}
