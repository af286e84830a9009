#include "land/tick.h"

#include "git/refs.h"
#include "land/check.h"
#include "land/criteria.h"
#include "plan/proposal.h"
#include "store/config.h"

static bool choose(const struct task *t, int number, checkbox_list *chosen, struct err *e)
{
	checkbox_list criteria = task_criteria(t);

	if (!criteria.len)
		return err_set(e, ERR_REFUSED,
			       "%s has no criteria; add `- [ ]` lines under ## Acceptance",
			       t->file.name);
	if ((size_t)number > criteria.len)
		return err_set(e, ERR_USAGE, "%s has %zu criteria, so --n must be from 1 to %zu",
			       t->file.name, criteria.len, criteria.len);
	*chosen = number ? (checkbox_list){criteria.items + number - 1, 1} : criteria;
	return true;
}

static bool attest(struct workspace *ws, const struct actor *actor, struct task *t,
		   const struct tick_request *request, const char **proposal, struct err *e)
{
	auto_txn struct txn txn = {0};
	checkbox_list chosen;
	strv texts = {0};

	if (!task_begin(ws, &txn, t, e) || !choose(t, request->number, &chosen, e))
		return false;
	if (request->verify)
		report_step(ws->report,
			    "--verify is not run for an agent: the task's checks run after it");
	vec_each (criterion, &chosen)
		strv_push(ws->arena, &texts, criterion->text);
	*proposal = propose_criteria(&txn, actor, t, &texts);
	return txn_commit(&txn, e);
}

static bool may_tick(const struct actor *actor, const struct task *t,
		     const struct tick_request *request, checkbox_list *chosen, struct err *e)
{
	if (!actor_may_change(actor, task_owner(t)))
		return err_set(e, ERR_REFUSED,
			       "%s may not tick the criteria of %s (%s); ask its owner", actor->id,
			       t->file.name,
			       actor->grant == GRANT_RO ? "read-only grant" : "not the owner");
	if (!choose(t, request->number, chosen, e))
		return false;
	vec_each (criterion, chosen) {
		if (criterion_quotes_command(criterion->text) && !criterion->ticked &&
		    !request->verify)
			return err_set(e, ERR_REFUSED,
				       "'%s' is a command criterion; prove it with --verify <cmd>",
				       criterion->text);
	}
	return true;
}

/* Outside git, or before its first commit, the evidence names no commit. */
static void locate(struct arena *a, struct evidence *evidence)
{
	struct err no_commit;
	struct repo repo;

	if (repo_open(a, ".", &repo, &no_commit) &&
	    ref_read(&repo, "HEAD", &evidence->commit, &no_commit) && evidence->commit &&
	    branch_current(&repo, &evidence->branch, &no_commit))
		evidence->branch = str_or(evidence->branch, "HEAD");
}

static bool prove(const struct workspace *ws, const char *command, struct evidence *evidence,
		  struct err *e)
{
	const struct check check = {command, config_number(ws, CONFIG_CHECK_TIMEOUT), "check"};
	struct check_result *result = arena_new(ws->arena, struct check_result);

	if (!config_validate(ws, e) || !check_here(ws, &check, result, e))
		return false;
	if (!result->passed) {
		if (*result->excerpt)
			report_step(ws->report, "%s", markdown_quote(ws->arena, result->excerpt));
		return err_set(
			e, ERR_FAILED,
			"`%s` failed (%s), so nothing was ticked; make it pass, then check again",
			command, check_ending(ws->arena, result));
	}
	evidence->result = result;
	locate(ws->arena, evidence);
	return true;
}

bool task_check(struct workspace *ws, const struct actor *actor, struct task *t,
		const struct tick_request *request, const char **proposal, struct err *e)
{
	struct evidence evidence = {.verifier = actor->id};
	auto_txn struct txn txn = {0};
	checkbox_list chosen;

	*proposal = NULL;
	if (str_equal(actor->task_id, t->id))
		return attest(ws, actor, t, request, proposal, e);
	/* The command may take long, so it runs before the lock, with the gates on both sides. */
	if (!may_tick(actor, t, request, &chosen, e) ||
	    (request->verify && !ws->dry_run && !prove(ws, request->verify, &evidence, e)) ||
	    !task_begin(ws, &txn, t, e) || !may_tick(actor, t, request, &chosen, e))
		return false;

	bool changes = criteria_ticked(&chosen) < chosen.len;
	vec_each (criterion, &chosen)
		criterion->ticked = true;
	task_tick(t, &chosen);
	if (changes && request->number)
		task_log(t, "criterion %d ticked by %s", request->number, actor->id);
	else if (changes)
		task_log(t, "all criteria ticked by %s", actor->id);
	if (evidence.result)
		evidence_add(t, &evidence);
	task_save(&txn, t);
	return txn_commit(&txn, e);
}
