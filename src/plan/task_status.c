#include "plan/task_status.h"

#include "plan/proposal.h"

void task_apply_claim(struct task *t, const char *claimant, const char *suffix)
{
	doc_set(&t->doc, "owner", claimant);
	if (t->file.status == TASK_OPEN)
		t->file.status = TASK_ACTIVE;
	task_log(t, "claimed by %s%s", claimant, suffix);
}

void task_apply_completion(struct task *t, const char *finisher, const char *suffix)
{
	t->file.status = TASK_DONE;
	task_log(t, "completed by %s%s", finisher, suffix);
}

void task_apply_block(struct task *t, const char *log_line)
{
	if (t->file.status != TASK_DONE)
		t->file.status = TASK_BLOCKED;
	task_log(t, "%s", log_line);
}

void task_apply_unblock(struct task *t, const char *log_line)
{
	if (t->file.status == TASK_BLOCKED) {
		t->file.status = TASK_OPEN;
		doc_set(&t->doc, "blocked_by", NULL);
	}
	task_log(t, "%s", log_line);
}

bool task_claim(struct workspace *ws, const struct actor *actor, struct task *t,
		const char **proposal, struct err *e)
{
	auto_txn struct txn txn = {0};

	*proposal = NULL;
	if (!task_begin(ws, &txn, t, e))
		return false;

	const char *owner = task_owner(t);
	bool active = t->file.status == TASK_ACTIVE;
	if (str_equal(actor->task_id, t->id) || (active && str_equal(owner, actor->id)))
		return true;
	if (t->file.status == TASK_DONE)
		return err_set(e, ERR_REFUSED, "%s is done, so there is nothing to claim",
			       t->file.name);
	if (active && owner)
		return err_set(e, ERR_REFUSED, "%s is active under %s; take another task",
			       t->file.name, owner);
	if (actor_may_change(actor, owner)) {
		task_apply_claim(t, actor->id, "");
		task_save(&txn, t);
	} else {
		*proposal = propose_claim(&txn, actor, t);
	}
	return txn_commit(&txn, e);
}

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

bool task_finish(struct workspace *ws, const struct actor *actor, struct task *t,
		 bool allow_unverified, const char **proposal, struct err *e)
{
	auto_txn struct txn txn = {0};

	*proposal = NULL;
	if (!task_begin(ws, &txn, t, e))
		return false;
	if (t->file.status == TASK_DONE)
		return true;
	if (!actor_may_change(actor, task_owner(t))) {
		*proposal = propose_done(&txn, actor, t);
		return txn_commit(&txn, e);
	}
	if (!require_criteria_met(t, allow_unverified, e))
		return false;
	if (!task_criteria(t).len)
		task_log(t, "closed with NO acceptance criteria");
	task_apply_completion(t, actor->id, "");
	task_save(&txn, t);
	return txn_commit(&txn, e);
}
