#include "plan/notes.h"

#include "store/event.h"
#include "store/task_finder.h"

/* A ref is kept as the task's id, which outlives a renumbering. Anything else is kept as typed. */
static const char *subject_of(const struct workspace *ws, const struct actor *actor,
			      const struct note_draft *draft)
{
	struct err no_task;
	struct task t;

	if (!draft->about || str_equal(draft->about, actor->task_id))
		return actor->task_id;
	return task_find(ws, draft->about, draft->project, &t, &no_task) ? t.id : draft->about;
}

static const char *report_finding(struct txn *txn, const struct note_draft *draft)
{
	struct event event = {
		.kind = "finding",
		.author = draft->author,
		.about = draft->about,
		.origin = draft->origin,
		.against = draft->against,
		.body = str_format(txn->ws->arena, "%s\n\n%s", draft->title,
				   str_or(draft->body, "")),
		.details = ARGV("project", draft->project, "severity", draft->severity, "scope",
				draft->scope),
	};

	event_append(txn, &event);
	return event.id;
}

bool note_add(struct workspace *ws, const struct actor *actor, const struct note_draft *given,
	      struct added_note *added, struct err *e)
{
	struct note_draft draft = *given;
	auto_txn struct txn txn = {0};

	if (str_equal(draft.kind, "decision") && !draft.rejected)
		return err_set(
			e, ERR_REFUSED,
			"a decision must say what it turned down; add --rejected and --because");
	draft.author = actor->id;
	draft.about = subject_of(ws, actor, given);
	if (!txn_begin(ws, &txn, e))
		return false;
	added->pending = actor->grant == GRANT_RO && str_equal(draft.kind, "finding");
	added->id = added->pending ? report_finding(&txn, &draft) : note_create(&txn, &draft);
	return txn_commit(&txn, e);
}
