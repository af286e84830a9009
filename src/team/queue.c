#include "team/queue.h"

#include "prose/list.h"
#include "store/task_query.h"
#include "team/named.h"

static const struct named_kind QUEUES = {"queue", "queues", "see `dacli queue list`"};

static const char *id_of(struct arena *a, const char *slug)
{
	return str_format(a, "q-%s", slug);
}

static const char *folders_of(struct arena *a, const char *slug)
{
	return str_format(a, "%s/%s", QUEUES.folder, slug);
}

static bool read_queue(const char *slug, const struct doc *d, struct queue *q, struct err *e)
{
	*q = (struct queue){
		.slug = slug,
		.title = str_or(doc_title(d), slug),
		.owner = doc_get(d, "owner"),
		.halted = doc_get(d, "halted"),
		.steps = list_items(d->arena, str_of(doc_section(d, "Steps"))),
		.doc = *d,
	};
	return str_to_int(str_of(str_or(doc_get(d, "cursor"), "0")), &q->cursor) ||
	       err_set(e, ERR_FAILED,
		       "queue %s: its cursor must be a whole number from 0 up; edit " WORKSPACE_DIR
		       "/%s",
		       slug, named_path(d->arena, &QUEUES, slug));
}

bool queue_load(const struct workspace *ws, const char *slug, struct queue *q, struct err *e)
{
	struct doc d;

	return named_load(ws, &QUEUES, slug, &d, e) && read_queue(slug, &d, q, e);
}

bool queue_load_all(const struct workspace *ws, queue_list *queues, struct err *e)
{
	strv slugs;

	*queues = (queue_list){0};
	if (!workspace_names(ws, QUEUES.folder, &slugs, e))
		return false;
	vec_each (slug, &slugs) {
		struct queue q;
		struct err broken;

		if (queue_load(ws, *slug, &q, &broken))
			vec_push(ws->arena, queues, q);
		else
			report_warning(ws->report, "skipped %s", broken.text);
	}
	return true;
}

const char *queue_step(const struct queue *q)
{
	return (size_t)q->cursor < q->steps.len ? q->steps.items[q->cursor] : NULL;
}

bool queue_check_running(const struct queue *q, enum err_kind kind, struct err *e)
{
	return !q->halted ||
	       err_set(e, kind,
		       "queue %s is halted: %s; to resume, delete the halted line in " WORKSPACE_DIR
		       "/%s",
		       q->slug, q->halted, named_path(q->doc.arena, &QUEUES, q->slug));
}

bool queue_add(struct workspace *ws, const struct actor *actor, struct queue *q, struct err *e)
{
	struct arena *a = ws->arena;
	struct doc d = doc_new_object(a, id_of(a, q->slug), "queue", actor->id);
	struct buf body = {a};

	doc_set(&d, "owner", actor->id);
	doc_set_int(&d, "cursor", 0);
	buf_printf(&body, "# %s\n## Steps\n", str_or(q->title, q->slug));
	for (size_t i = 0; i < q->steps.len; i++)
		buf_printf(&body, "%zu. %s\n", i + 1, q->steps.items[i]);
	doc_append(&d, buf_text(&body));
	return named_create(ws, &QUEUES, q->slug, d.text, e) && read_queue(q->slug, &d, q, e);
}

bool queue_remove(struct workspace *ws, const char *slug, struct err *e)
{
	const char *link = str_format(ws->arena, "[[%s]]", id_of(ws->arena, slug));
	auto_txn struct txn txn = {0};
	task_list tasks;

	if (!txn_begin(ws, &txn, e) || !named_remove(&txn, &QUEUES, slug, e) ||
	    !task_load_all(ws, NULL, TASK_UNFINISHED, &tasks, e))
		return false;
	vec_each (t, &tasks)
		if (memmem(t->doc.text.ptr, t->doc.text.len, link, strlen(link)))
			return err_set(e, ERR_REFUSED,
				       "task %s links to %s; finish or edit it first", task_ref(t),
				       link);
	return transitions_remove(&txn, folders_of(ws->arena, slug), e) && txn_commit(&txn, e);
}

static bool move(struct queue *q, const struct transition *t, struct err *e)
{
	bool halted_by_it = t->outcome == TRANSITION_TERMINAL && str_equal(q->halted, t->reason);

	if (!halted_by_it && !queue_check_running(q, ERR_REFUSED, e))
		return false;
	if (!queue_step(q))
		return err_set(e, ERR_REFUSED,
			       "queue %s is complete; remove it with `dacli queue rm %s`", q->slug,
			       q->slug);
	put_int(t->receipt, "BeforeCursor", q->cursor);
	if (t->outcome == TRANSITION_SUCCESS)
		doc_set_int(&q->doc, "cursor", q->cursor + 1);
	if (t->outcome == TRANSITION_TERMINAL)
		doc_set(&q->doc, "halted", t->reason);
	return read_queue(q->slug, &q->doc, q, e);
}

bool queue_advance(struct workspace *ws, const struct actor *actor, const char *slug,
		   const struct transition_request *request, struct queue *q, struct transition *t,
		   struct err *e)
{
	struct arena *a = ws->arena;
	auto_txn struct txn txn = {0};

	if (!txn_begin(ws, &txn, e) || !queue_load(ws, slug, q, e))
		return false;
	if (!ws->dry_run && !actor_may_change(actor, q->owner))
		return err_set(e, ERR_REFUSED,
			       "queue %s belongs to %s; ask its owner, or edit " WORKSPACE_DIR
			       "/%s",
			       slug, str_or(q->owner, "nobody"), named_path(a, &QUEUES, slug));

	const struct transition_subject subject = {
		"queue", slug, id_of(a, slug), folders_of(a, slug), str_format(a, "%d", q->cursor)};
	if (!transition_open(ws, actor, &subject, request, t, e))
		return false;
	if (t->repeated)
		return true;
	if (t->moves && !move(q, t, e))
		return false;
	txn_put(&txn, named_path(a, &QUEUES, slug), q->doc.text);
	transition_record(&txn, t, str_format(a, "cursor=%d", q->cursor));
	return txn_commit(&txn, e);
}
