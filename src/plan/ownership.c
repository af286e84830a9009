#include "plan/ownership.h"

#include "plan/task_work.h"

bool ownership_require(const struct actor *actor, const struct task *t, struct err *e)
{
	const char *owner = task_owner(t);

	return actor_may_change(actor, owner) || actor_is_root(actor) ||
	       err_set(e, ERR_REFUSED, "%s may not change %s; ask %s", actor->id, t->file.name,
		       str_or(owner, "a writer"));
}

bool ownership_require_absent(const struct workspace *ws, const struct actor *actor,
			      const struct task *t, struct err *e)
{
	const char *owner = task_owner(t);
	lease_list live;

	if (!owner || str_equal(owner, actor->id))
		return true;
	if (!leases_live(ws, &live, e))
		return err_wrap(e, "cannot tell whether %s is still running", owner);
	vec_each (lease, &live)
		if (str_equal(lease->agent, owner))
			return err_set(e, ERR_REFUSED,
				       "%s owns %s and is still in run %s; wait for it to end",
				       owner, t->file.name, lease->run);
	return true;
}

bool ownership_seize(const struct workspace *ws, const struct actor *actor, struct task *t,
		     const char *reason, struct err *e)
{
	if (!actor_is_root(actor))
		return err_set(e, ERR_REFUSED,
			       "only " ROOT_AGENT
			       " can take a task over; propose with `dacli task claim %s`",
			       task_ref(t));
	if (!ownership_require_absent(ws, actor, t, e) || !task_require_idle(ws, t, e))
		return false;
	task_log(t, "adopted by %s (owner %s orphaned): %s (no live run)", actor->id,
		 str_or(task_owner(t), "none"), reason);
	doc_set(&t->doc, "owner", actor->id);
	return true;
}

bool task_takeover(struct workspace *ws, const struct actor *actor, struct task *t,
		   const char *reason, bool force, struct err *e)
{
	auto_txn struct txn txn = {0};

	if (!task_begin(ws, &txn, t, e))
		return false;
	if (t->file.status == TASK_DONE)
		return err_set(e, ERR_REFUSED, "%s is done; see `dacli task reopen`", t->file.name);
	if (str_equal(task_owner(t), actor->id))
		return true;
	if (!force)
		return err_set(e, ERR_REFUSED,
			       "this takes %s from %s; add --force if it is abandoned",
			       t->file.name, str_or(task_owner(t), "nobody"));
	if (!ownership_seize(ws, actor, t, reason, e))
		return false;
	task_save(&txn, t);
	return txn_commit(&txn, e);
}
