#include "land/finish.h"

#include "land/check.h"
#include "plan/aggregate.h"
#include "plan/projects.h"
#include "plan/proposal.h"
#include "plan/slice.h"
#include "plan/task_status.h"
#include "store/config.h"

static bool require_criteria_met(const struct task *t, bool allow_unverified, struct err *e)
{
	checkbox_list criteria = task_criteria(t);

	vec_each (criterion, &criteria)
		if (!criterion->ticked)
			return err_set(
				e, ERR_REFUSED,
				"%s has %zu of %zu criteria open, first '%s'; once it holds, run "
				"`dacli task check %s --n %td`",
				t->file.name, criteria.len - criteria_ticked(&criteria),
				criteria.len, criterion->text, task_ref(t),
				criterion - criteria.items + 1);
	return criteria.len || allow_unverified ||
	       err_set(e, ERR_REFUSED, "%s has no criteria; add some, or pass --allow-unverified",
		       t->file.name);
}

static bool require_complete(const struct workspace *ws, struct task *t, bool allow_unverified,
			     struct err *e)
{
	return aggregate_settle(ws, t, e) && slices_require_delivered(ws, t, e) &&
	       require_criteria_met(t, allow_unverified || task_is_milestone(t), e);
}

/* NULL unless it is an unfinished aggregate with a check. */
static const char *closing_check(const struct task *t)
{
	return task_is_milestone(t) && t->file.status != TASK_DONE ? doc_get(&t->doc, "verify")
								   : NULL;
}

static bool prove_on_trunk(struct runner *runner, const struct task *t, struct evidence *evidence,
			   struct err *e)
{
	const struct workspace *ws = runner->ws;
	struct check_result *result = arena_new(ws->arena, struct check_result);
	struct project project;
	struct branch trunk;

	if (!project_load(ws, t->file.project, &project, e) ||
	    !runner_open(runner, runner->cooperative, e) ||
	    !runner_find_trunk(runner, &project, &trunk, e))
		return false;

	const struct check check = {closing_check(t), config_number(ws, CONFIG_CHECK_TIMEOUT),
				    "check", .setup = project_setup(&project)};
	if (ws->dry_run) {
		report_step(ws->report, "would run `%s` on %s first", check.command, trunk.name);
		return true;
	}
	if (!runner_take_slot(runner, e) ||
	    !check_commit(runner, &trunk, trunk.commit, &check, result, e))
		return false;
	if (!result->passed) {
		if (*result->excerpt)
			report_step(ws->report, "%s", markdown_quote(ws->arena, result->excerpt));
		denials_report(ws, &result->denials);
		return err_set(e, ERR_FAILED,
			       "`%s` fails on %s (%s), so %s is not done; land a task that mends "
			       "it, or run `dacli task edit %s --clear verify`",
			       result->command, trunk.name, check_ending(ws->arena, result),
			       t->file.name, task_ref(t));
	}
	*evidence =
		(struct evidence){result, runner->caller->id, trunk.name, trunk.commit, trunk.tree};
	return true;
}

bool task_finish(struct runner *runner, struct task *t, bool allow_unverified,
		 const char **proposal, struct err *e)
{
	const struct actor *actor = runner->caller;
	struct workspace *ws = runner->ws;
	const char *checked = actor_may_change(actor, task_owner(t)) ? closing_check(t) : NULL;
	struct evidence evidence = {0};
	auto_txn struct txn txn = {0};

	*proposal = NULL;
	/* The check may take long, so it runs before the lock, with the gates on both sides. */
	if ((checked && !(require_complete(ws, t, allow_unverified, e) &&
			  prove_on_trunk(runner, t, &evidence, e))) ||
	    !task_begin(ws, &txn, t, e))
		return false;
	if (t->file.status == TASK_DONE)
		return true;
	if (!actor_may_change(actor, task_owner(t))) {
		*proposal = propose_done(&txn, actor, t);
		return txn_commit(&txn, e);
	}
	if (closing_check(t) && !str_equal(closing_check(t), checked))
		return err_set(e, ERR_REFUSED, "the check of %s has just changed; run this again",
			       t->file.name);
	if (!require_complete(ws, t, allow_unverified, e))
		return false;
	if (!task_criteria(t).len && !task_is_milestone(t))
		task_log(t, "closed with NO acceptance criteria");
	if (evidence.result)
		evidence_add(t, &evidence);
	task_apply_completion(t, actor->id, "");
	task_save(&txn, t);
	return txn_commit(&txn, e);
}
