#include "plan/dismissal.h"

#include "plan/questions.h"
#include "store/task_history.h"

static bool is_gone(const struct workspace *ws, const char *agent)
{
	struct err problem;
	struct doc d;

	return agent_load(ws, agent, &d, &problem) ? doc_is_true(&d, "retired")
						   : problem.kind == ERR_NOT_FOUND;
}

static bool may_dismiss(const struct workspace *ws, const struct actor *actor,
			const struct event *event, const struct task *t)
{
	const char *owner = t ? task_owner(t) : NULL;

	if (str_equal(actor->id, event->author) || str_equal(actor->id, owner))
		return true;
	return actor_is_root(actor) && (!owner || is_gone(ws, owner));
}

static bool was_blocked_by(const struct task *t, const struct event *event)
{
	const struct task_history history = task_history(t);

	return task_history_asked(&history, event->id);
}

bool event_dismiss(struct workspace *ws, const struct actor *actor, const char *id_prefix,
		   const char *reason, struct dismissal *result, struct err *e)
{
	struct event dismissal = {.kind = "dismissal", .author = actor->id, .body = reason};
	struct task_finder finder = task_finder_for(ws);
	struct event *target = &result->target;
	auto_txn struct txn txn = {0};
	int earlier = 0;

	if (!txn_begin(ws, &txn, e) ||
	    !event_pick(ws, &(struct event_filter){.id_prefix = id_prefix}, "event",
			"events pending", target, e) ||
	    !events_count(ws, &(struct event_filter){.kind = "dismissal", .about = target->id},
			  &earlier, e))
		return false;

	struct task *t = task_finder_get(&finder, target->about);
	if (!target->pending && !earlier)
		return err_set(e, ERR_REFUSED,
			       "the %s event %s is already applied; see `dacli events pending`",
			       target->kind, target->id);
	if (!may_dismiss(ws, actor, target, t)) {
		const char *owner = str_or(t ? task_owner(t) : NULL, ROOT_AGENT);

		return err_set(e, ERR_REFUSED, "only its author %s%s can dismiss %s; ask them",
			       target->author,
			       str_equal(owner, target->author)
				       ? ""
				       : str_format(ws->arena, ", or %s,", owner),
			       target->id);
	}
	result->repeated = earlier > 0;
	if (result->repeated)
		return true;
	dismissal.about = target->id;
	event_append(&txn, &dismissal);
	if (t && actor_may_change(actor, task_owner(t)) && was_blocked_by(t, target)) {
		question_release(ws, t, &(struct thread){target, &dismissal});
		task_save(&txn, t);
	}
	return txn_commit(&txn, e);
}
