#include "plan/task_status.h"

#include "plan/ownership.h"
#include "plan/proposal.h"
#include "plan/slice.h"
#include "plan/task_work.h"
#include "store/event_query.h"
#include "store/task_finder.h"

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

void task_apply_block(struct task *t, const struct task *by, const char *log_line)
{
	/* A task that was moved out of blocked by hand still names what it waited for then. */
	if (t->file.status != TASK_DONE && (by || t->file.status != TASK_BLOCKED))
		doc_set_link(&t->doc, "blocked_by", by ? by->id : NULL);
	if (t->file.status != TASK_DONE)
		t->file.status = TASK_BLOCKED;
	task_log(t, "%s", log_line);
}

void task_apply_unblock(struct task *t, const char *log_line)
{
	if (t->file.status == TASK_BLOCKED) {
		t->file.status = TASK_OPEN;
		doc_set(&t->doc, "blocked_by", NULL);
		doc_set(&t->doc, TURNS_KEY, NULL);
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
		return err_set(
			e, ERR_REFUSED,
			"%s is done, so there is nothing to claim; `dacli next` suggests another",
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

static const char *block_reason(struct arena *a, const struct task *by, const char *why)
{
	if (!by)
		return str_or(why, "no reason given");
	return why ? str_format(a, "%s (waiting for %s)", why, task_ref(by))
		   : str_format(a, "waiting for %s", task_ref(by));
}

bool task_block(struct workspace *ws, const struct actor *actor, struct task *t,
		const struct task *by, const char *why, const char **proposal, struct err *e)
{
	const char *reason = block_reason(ws->arena, by, why);
	auto_txn struct txn txn = {0};

	*proposal = NULL;
	if (by && str_equal(by->id, t->id))
		return err_set(e, ERR_USAGE, "%s cannot block itself; give another --by",
			       t->file.name);
	if (!task_begin(ws, &txn, t, e))
		return false;
	if (t->file.status == TASK_DONE)
		return err_set(e, ERR_REFUSED, "%s is done; see `dacli task reopen`", t->file.name);
	if (!actor_may_change(actor, task_owner(t))) {
		struct event event = {.kind = "block",
				      .author = actor->id,
				      .about = t->id,
				      .body = reason,
				      .details = ARGV("blocked_by", by ? by->id : NULL)};

		event_append(&txn, &event);
		*proposal = event.id;
		return txn_commit(&txn, e);
	}
	/* The engine would set the status again when it puts the task down. */
	if (!task_require_idle(ws, t, e))
		return false;
	task_apply_block(t, by, str_format(ws->arena, "blocked: %s", reason));
	task_save(&txn, t);
	return txn_commit(&txn, e);
}

bool task_unblock(struct workspace *ws, const struct actor *actor, struct task *t, const char *why,
		  struct err *e)
{
	auto_txn struct txn txn = {0};

	if (!task_begin(ws, &txn, t, e) || !ownership_require(actor, t, e))
		return false;
	if (t->file.status != TASK_BLOCKED)
		return err_set(e, ERR_FAILED, "%s is %s, not blocked; see `dacli task status %s`",
			       t->file.name, task_status_names[t->file.status], task_ref(t));
	task_apply_unblock(t, str_format(ws->arena, "unblocked by %s%s%s", actor->id,
					 why ? ": " : "", str_or(why, "")));
	task_save(&txn, t);
	return txn_commit(&txn, e);
}

static bool dismiss_attestations(struct txn *txn, const struct actor *actor,
				 const struct event_filter *filter, bool criteria_too,
				 const char *reason, struct err *e)
{
	event_list pending;

	if (!events_find(txn->ws, filter, &pending, e))
		return false;
	vec_each (event, &pending)
		if (proposal_status(event) == TASK_DONE ||
		    (criteria_too && proposal_awaits_acceptance(event)))
			event_append(txn, &(struct event){.kind = "dismissal",
							  .author = actor->id,
							  .about = event->id,
							  .body = reason});
	return true;
}

bool task_void_done(struct txn *txn, const struct actor *actor, const struct task *t, struct err *e)
{
	const struct event_filter filter = {.task = t, .pending = true};

	return dismiss_attestations(txn, actor, &filter, false, "the criteria have changed", e);
}

bool task_void_word_of(struct txn *txn, const struct actor *actor, const struct task *t,
		       const char *agent, const char *reason, struct err *e)
{
	const struct event_filter filter = {.task = t, .author = agent, .pending = true};

	return dismiss_attestations(txn, actor, &filter, true, reason, e);
}

/* Returns how many boxes it cleared. */
static size_t start_afresh(struct task *t)
{
	static const char *const PROGRESS[] = {STAGE_KEY,     TURNS_KEY,       HELD_KEY,
					       HELD_INTO_KEY, ACCEPTED_KEY,    APPROVED_KEY,
					       VERIFIED_KEY,  SIGNOFF_KEY,     CHOSEN_KEY,
					       PULL_KEY,      PULL_MERGED_KEY, "blocked_by"};
	checkbox_list criteria = task_criteria(t);
	size_t ticked = criteria_ticked(&criteria);

	vec_each (criterion, &criteria)
		criterion->ticked = false;
	task_tick(t, &criteria);
	for (size_t i = 0; i < COUNT_OF(PROGRESS); i++)
		doc_set(&t->doc, PROGRESS[i], NULL);
	doc_set_int(&t->doc, "generation", doc_get_int(&t->doc, "generation") + 1LL);
	t->file.status = TASK_OPEN;
	return ticked;
}

/* A milestone closed on the strength of this task, and only its owner can take that back. */
static void warn_of_closed_parent(const struct workspace *ws, const struct task *t)
{
	const char *ref = doc_link(&t->doc, "parent");
	struct task parent;
	struct err unknown;

	if (ref && task_find(ws, ref, t->file.project, &parent, &unknown) &&
	    task_is_milestone(&parent) && parent.file.status == TASK_DONE)
		report_warning(ws->report,
			       "its aggregate is still done; see `dacli task reopen %s`",
			       task_ref(&parent));
}

bool task_reopen(struct workspace *ws, const struct actor *actor, struct task *t,
		 const char *reason, struct err *e)
{
	auto_txn struct txn txn = {0};

	if (!task_begin(ws, &txn, t, e) || !ownership_require(actor, t, e))
		return false;
	if (t->file.status != TASK_DONE && t->file.status != TASK_BLOCKED)
		return err_set(e, ERR_FAILED, "%s is already %s; see `dacli task status %s`",
			       t->file.name, task_status_names[t->file.status], task_ref(t));
	if (!slice_require_unmerged(t, e) || !task_require_idle(ws, t, e) ||
	    !task_void_word_of(&txn, actor, t, NULL, "the task was reopened", e))
		return false;

	warn_of_closed_parent(ws, t);

	size_t cleared = start_afresh(t);
	task_log(t, "reopened by %s: %s (cleared %zu box%s)", actor->id, reason, cleared,
		 cleared == 1 ? "" : "es");
	task_save(&txn, t);
	return txn_commit(&txn, e);
}
