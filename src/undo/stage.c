/* Files go back to what they were. Events, identities and task numbers are made up for instead. */
#include "flow/stage.h"
#include "base/path.h"
#include "brief/taint.h"
#include "store/event_query.h"
#include "undo/reversal.h"

/* These say what a run did, which no undo changes. */
static const char *const LASTING_EVENTS[] = {"run", "exit", "commit", REVIEW_EVENT, NULL};

static bool event_of(const struct reversal *r, const struct change *change, struct event *event)
{
	struct err broken;
	struct doc d;

	event->path = change->path;
	return record_kind_of(r, change) == RECORD_EVENT &&
	       image_parse(r->ws->arena, change->after, &d) && event_parse(&d, event, &broken);
}

/* `own` has the ids of the events that the target made, or brought back. */
static bool require_no_replies(const struct reversal *r, const struct event *event,
			       const struct map *own, struct err *e)
{
	event_list replies;

	if (!events_find(r->ws, &(struct event_filter){.about = event->id}, &replies, e))
		return false;
	vec_each (reply, &replies)
		if (!event_is_correction(reply) && !map_get(own, reply->id))
			return err_set(e, ERR_REFUSED, "the %s event %s has had its %s%s",
				       event->kind, event->id, reply->kind,
				       reversal_remedy(r, reply->path, "leave it"));
	return true;
}

static void correct(const struct reversal *r, const struct event *event)
{
	struct event correction = {
		.kind = str_equal(event->kind, RETRACTION_EVENT) ? REINSTATEMENT_EVENT
								 : RETRACTION_EVENT,
		.author = r->actor->id,
		.about = event_is_correction(event) ? event->about : event->id,
		.body = str_format(r->ws->arena, "operation %d was undone", r->target->op.number),
	};

	event_append(r->txn, &correction);
}

/* `event` is being taken back: a review, or the reinstatement of one, or something else. */
static bool withdraw_review(const struct reversal *r, const struct event *event, struct err *e)
{
	const struct event_filter reinstated = {.kind = CLEARANCE_EVENT, .id_prefix = event->about};
	event_list reviews = {0};

	if (str_equal(event->kind, CLEARANCE_EVENT))
		return taint_withdraw(r->txn, event, e);
	if (str_equal(event->kind, REINSTATEMENT_EVENT) &&
	    !events_find(r->ws, &reinstated, &reviews, e))
		return false;
	return !reviews.len || taint_withdraw(r->txn, &reviews.items[0], e);
}

static bool stage_events(const struct reversal *r, struct err *e)
{
	struct map own = {r->ws->arena};
	event_list events = {0};
	struct event found;

	vec_each (change, &r->files) {
		if (!event_of(r, change, &found) || str_index(LASTING_EVENTS, found.kind) >= 0)
			continue;
		vec_push(r->ws->arena, &events, found);
		map_put(&own, event_is_correction(&found) ? str_or(found.about, "") : found.id,
			change);
	}
	vec_each (event, &events) {
		const struct change *change = map_get(&r->by_path, event->path);

		if (!require_no_replies(r, event, &own, e) || !withdraw_review(r, event, e))
			return false;
		if (change->before.content.ptr && reversal_finds_archived(r, change))
			txn_remove(r->txn, event_archive_path(r->ws->arena, change->path));
		if (change->before.content.ptr)
			txn_put_image(r->txn, change->path,
				      change->before); /* only `applied` differs */
		else
			correct(r, event);
	}
	return true;
}

static void add_version(struct arena *a, const char *path, struct image image,
			task_version_list *versions)
{
	enum {
		PROJECT = 1,
		STATUS = 3,
		NAME = 4
	};
	struct task t = {0};
	struct doc d;

	if (!path_matches("projects/*/tasks/*/*.md", path) || !image_parse(a, image, &d))
		return;

	strv parts = strv_split(a, path, '/');
	int status = parts.len > NAME ? str_index(task_status_names, parts.items[STATUS]) : -1;
	if (status < 0 || !task_file_parse(path_stem(a, path), &t.file))
		return;
	t.file.project = parts.items[PROJECT];
	t.file.status = (enum task_status)status;
	task_adopt(&t, d);
	vec_push(a, versions, {t, path});
}

static void list_tasks(struct reversal *r)
{
	struct arena *a = r->ws->arena;

	vec_each (change, &r->files) {
		add_version(a, change->path, change->after, &r->going);
		add_version(a, change->path, change->before, &r->coming);
	}
	r->going_ids = r->coming_ids = (struct map){a};
	vec_each (version, &r->going)
		map_put(&r->going_ids, version->task.id, version);
	vec_each (version, &r->coming)
		map_put(&r->coming_ids, version->task.id, version);
}

/* Nothing in it may tell the engine that the landing is still under way. */
static void reopen(const struct reversal *r, struct task_version *version)
{
	struct task *t = &version->task;
	enum work_stage stage = stage_of(t);

	if (str_equal(doc_get(&t->doc, VERIFIED_KEY), r->landing->after))
		doc_set(&t->doc, VERIFIED_KEY, NULL);
	if (t->file.status == TASK_ACTIVE && (stage == STAGE_RUNNING || stage == STAGE_CHECKING))
		t->file.status = TASK_OPEN;
	txn_remove(r->txn, version->path);
	txn_put(r->txn, task_file_path(r->ws->arena, &t->file), t->doc.text);
}

/* A token is often retired because it leaked, so no undo makes it work again. */
static struct image without_dead_token(const struct reversal *r, const struct change *change)
{
	struct arena *a = r->ws->arena;
	struct doc now;
	struct doc old;

	if (!image_parse(a, change->after, &now) || !doc_is_true(&now, "retired") ||
	    !image_parse(a, change->before, &old))
		return change->before;
	doc_set(&old, "token_hash", NULL);
	return (struct image){old.text, change->before.mode};
}

bool reversal_stage(struct reversal *r, struct err *e)
{
	struct arena *a = r->ws->arena;

	vec_each (change, &r->files) {
		enum record_kind kind = record_kind_of(r, change);

		if (kind == RECORD_IDENTITY && !change->before.content.ptr &&
		    str_ends(change->path, ".md")) {
			if (!agent_retire(r->txn, path_stem(a, change->path), e))
				return false;
		} else if (kind == RECORD_IDENTITY) {
			txn_put_image(r->txn, change->path, without_dead_token(r, change));
		} else if (kind != RECORD_EVENT) {
			txn_put_image(r->txn, change->path, change->before);
		}
	}
	list_tasks(r);
	vec_each (version, &r->coming)
		if (r->landing)
			reopen(r, version);
	/* What is undone a second time has the tombstones of the first among its files. */
	vec_each (version, &r->going)
		if (!r->target->op.undoes && !map_get(&r->coming_ids, version->task.id))
			task_bury(r->txn, &version->task);
	return stage_events(r, e);
}
