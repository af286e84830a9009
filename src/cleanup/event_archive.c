#include "cleanup/event_archive.h"

#include "base/digest.h"
#include "base/fs.h"
#include "plan/mailbox.h"
#include "plan/proposal.h"
#include "plan/task_work.h"
#include "store/lineage.h"
#include "store/sealed_plan.h"

enum {
	MAX_CHANGES = 10000 /* so that a plan, and its transaction, stay a few MiB */
};

const char *const archive_class_names[] = {"complete-journal", "complete-mailbox", NULL};
static const char UNFINISHED[] = "its task is not finished";
static const char *const FATE_NAMES[] = {"keep", "dismiss", "archive"};

static const char *const JOURNAL_KINDS[] = {"commit", "run", "exit", NULL};
static const char *const MAILBOX_KINDS[] = {"claim",  "release",   "finding",	 "propose-status",
					    "block",  "comment",   "dependency", "help",
					    "answer", "dismissal", NULL};

/* It asks for something that only an unfinished task can have. */
static bool is_moot_once_done(const struct event *event)
{
	return str_index(ARGV("claim", "release", "block"), event->kind) >= 0 ||
	       proposal_awaits_acceptance(event) ||
	       (str_equal(event->kind, "propose-status") && proposal_status(event) == TASK_DONE);
}

/* Why an event stays as it is, if that shows without reading it or its task. */
static const char *plain_reason_to_keep(const struct event_review *review,
					const struct event *event, const struct task_file *task)
{
	bool is_journal = str_index(JOURNAL_KINDS, event->kind) >= 0;

	if (task && task->status != TASK_DONE)
		return UNFINISHED;
	if (event->pending)
		return NULL;
	if (!is_journal && str_index(MAILBOX_KINDS, event->kind) < 0)
		return "its kind is never archived";
	if (!strv_has(&review->classes, archive_class_names[is_journal ? 0 : 1]))
		return is_journal ? "complete-journal was not asked for"
				  : "complete-mailbox was not asked for";
	return NULL;
}

/* Any other reason, or NULL. `t` is the task that it is about, or NULL. */
static const char *reason_to_keep(const struct event_review *review, struct event *event,
				  const struct task *t)
{
	const struct workspace *ws = review->ws;
	bool was_pending = event->pending;

	if (!event_fill_in(ws, event) || event->pending != was_pending)
		return "it has just changed";
	if (event->against)
		return "it is against an agent";
	if (doc_has_lineage(&event->doc))
		return "it has an outside origin";
	if (t && (t->file.status != TASK_DONE || task_is_locked(ws, t)))
		return UNFINISHED;
	if (event->pending)
		return t && is_moot_once_done(event) ? NULL
						     : "it still needs an answer or `dacli sync`";
	return fs_exists(change_file(ws, event_archive_path(ws->arena, event->path)))
		       ? "the archive has a file of that name"
		       : NULL;
}

static void judge(struct event_review *review, const struct event *event, const char *why_keep)
{
	struct judged_event judged = {event, FATE_KEEP, why_keep};

	if (!judged.reason &&
	    review->counts[FATE_DISMISS] + review->counts[FATE_ARCHIVE] == MAX_CHANGES)
		judged.reason = "this plan is full; the next one takes it";
	if (!judged.reason) {
		judged.fate = event->pending ? FATE_DISMISS : FATE_ARCHIVE;
		judged.reason = event->pending ? "its task is done" : "it is settled";
	}
	review->counts[judged.fate]++;
	vec_push(review->ws->arena, &review->events, judged);
}

bool event_review_take(struct event_review *review, struct err *e)
{
	const struct workspace *ws = review->ws;
	struct task_finder finder = task_finder_for(ws);
	struct map by_id = {ws->arena};
	struct task_lookup *subjects;
	event_list events;

	*review = (struct event_review){review->ws, review->project, review->classes,
					review->only_pending};
	if (!events_outline(ws, &(struct event_filter){.pending = review->only_pending}, &events,
			    e) ||
	    !events_locate(&finder, &events, &subjects, e))
		return false;
	vec_each (event, &events) {
		if (!subjects[event - events.items].file) /* so only its file names its project */
			event_fill_in(ws, event);
		map_put(&by_id, event->id, event);
	}
	vec_each (event, &events) {
		/* An answer or a dismissal goes by the task of the event that it is about. */
		const struct event *replied_to = map_get(&by_id, event->about);
		const struct event *first = replied_to ? replied_to : event;
		const struct task_file *file = subjects[first - events.items].file;
		struct task *t = NULL;

		if (str_after(event->path, EVENTS_ARCHIVE) ||
		    !str_equal(event_project(ws, first, file), review->project))
			continue;

		const char *why_keep = plain_reason_to_keep(review, event, file);
		if (!why_keep && file && !task_finder_load(&finder, file, &t, e))
			return false;
		judge(review, event, why_keep ? why_keep : reason_to_keep(review, event, t));
	}
	return true;
}

static void identify(const struct judged_event *judged, struct datum *row)
{
	put_text(row, "id", judged->event->id);
	put_text(row, "path", judged->event->path);
	put_text(row, "action", FATE_NAMES[judged->fate]);
}

/* It is also the index of what was archived, with a digest of each file. */
static struct datum *plan_of(const struct event_review *review)
{
	struct arena *a = review->ws->arena;
	struct datum *plan = datum_object(a);

	put_text(plan, "schema", "events-reconcile/v1");
	put_text(plan, "project", review->project);

	struct datum *rows = put_array(plan, "events");
	vec_each (judged, &review->events) {
		if (judged->fate == FATE_KEEP)
			continue;

		struct datum *row = push_object(rows);
		identify(judged, row);
		put_text(row, "digest", digest_of(a, judged->event->doc.text));
	}
	return plan;
}

const char *event_review_plan_id(const struct event_review *review)
{
	return plan_id(review->ws->arena, plan_of(review));
}

void event_review_describe(const struct event_review *review, struct datum *described)
{
	struct datum *rows = put_array(described, "events");
	struct datum *kept = put_array(described, TEXT_ONLY "kept");
	struct map counts = {review->ws->arena};
	strv reasons = {0};

	vec_each (judged, &review->events) {
		struct datum *row = push_object(rows);

		identify(judged, row);
		put_text(row, "kind", judged->event->kind);
		put_text(row, "reason", judged->reason);
		put_bool(row, TEXT_ONLY "changes", judged->fate != FATE_KEEP);
		if (judged->fate == FATE_KEEP && !(*map_counter(&counts, judged->reason))++)
			strv_push(review->ws->arena, &reasons, judged->reason);
	}
	vec_each (reason, &reasons) {
		struct datum *row = push_object(kept);

		put_text(row, "reason", *reason);
		put_int(row, "count", *map_counter(&counts, *reason));
	}
	put_text(described, "project", review->project);
	put_list(described, "classes", review->classes.items);
	put_text(described, "plan", event_review_plan_id(review));
	put_bool(described, TEXT_ONLY "any",
		 review->counts[FATE_DISMISS] || review->counts[FATE_ARCHIVE]);
}

static bool archive(struct txn *txn, const struct event *event, struct err *e)
{
	const char *to = event_archive_path(txn->ws->arena, event->path);
	struct image image;

	if (!change_stays_inside(txn->ws, to))
		return err_set(e, ERR_REFUSED,
			       "a link leads %s out of the workspace; remove the link", to);
	if (!image_read(txn->ws, event->path, &image, e))
		return false;
	txn_put_image(txn, to, image);
	txn_remove(txn, event->path);
	return true;
}

bool event_review_apply(struct event_review *review, const struct actor *actor,
			const char *approved, struct err *e)
{
	auto_txn struct txn txn = {0};
	const char *id;

	if (!actor_require_root(actor, "dismiss or archive events in bulk", e) ||
	    !txn_begin(review->ws, &txn, e) || !event_review_take(review, e) ||
	    !plan_seal(&txn, EVENT_PLANS, plan_of(review), approved, &id, e))
		return false;
	vec_each (judged, &review->events) {
		struct event dismissal = {.kind = "dismissal",
					  .author = actor->id,
					  .about = judged->event->id,
					  .body = judged->reason};

		if (judged->fate == FATE_DISMISS)
			event_append(&txn, &dismissal);
		else if (judged->fate == FATE_ARCHIVE && !archive(&txn, judged->event, e))
			return false;
	}
	return txn_commit(&txn, e);
}
