#include "brief/taint.h"

#include "base/path.h"
#include "plan/mailbox.h"
#include "store/clearance.h"
#include "store/event_query.h"
#include "store/lineage_query.h"
#include "store/note.h"
#include "store/task_finder.h"

struct node {
	struct reached reached;
	VEC(struct node *) derived;
	bool visited;
};

static struct node *node_named(struct map *nodes, const char *name)
{
	struct node *node = map_get(nodes, name);

	if (!node) {
		node = arena_new(nodes->arena, struct node);
		node->reached.name = name;
		map_put(nodes, name, node);
	}
	return node;
}

/* Starts at the origins that contain `origin`, or else at the object called `name`. */
static bool walk(const struct workspace *ws, const char *origin, const char *name,
		 reached_list *reached, struct err *e)
{
	struct arena *a = ws->arena;
	VEC(struct node *) queue = {0};
	struct map nodes = {a};
	lineage_edge_list edges;

	*reached = (reached_list){0};
	if (!lineage_edges(ws, &edges, e))
		return false;
	vec_each (edge, &edges) {
		struct node *source = node_named(&nodes, edge->source);
		struct node *object = node_named(&nodes, edge->object);
		const char *declared = str_after(edge->source, ORIGIN_SOURCE);

		object->reached.path = str_or(edge->path, object->reached.path);
		vec_push(a, &source->derived, object);
		if (!source->visited && (origin ? declared && strcasestr(declared, origin)
						: str_equal(edge->source, name))) {
			source->visited = true;
			source->reached.name = str_or(declared, name);
			vec_push(a, &queue, source);
		}
	}
	for (size_t i = 0; i < queue.len; i++) {
		const struct node *from = queue.items[i];

		vec_each (next, &from->derived) {
			if ((*next)->visited)
				continue;
			(*next)->visited = true;
			(*next)->reached.from = &from->reached;
			vec_push(a, &queue, *next);
			vec_push(a, reached, &(*next)->reached);
		}
	}
	return true;
}

bool taint_walk(const struct workspace *ws, const char *origin, reached_list *reached,
		struct err *e)
{
	return walk(ws, origin, NULL, reached, e);
}

bool taint_load(const struct workspace *ws, const char *path, struct object *object, struct err *e)
{
	doc_loader *load = str_after(path, "skills/") ? doc_load_wrapped : doc_load;
	struct doc *d = arena_new(ws->arena, struct doc);

	*object = (struct object){path, d};
	return load(ws->arena, workspace_path(ws, "%s", path), d, e);
}

static void add_task(struct arena *a, struct radius *radius, const char *id)
{
	radius->seen.arena = a;
	if (!(*map_counter(&radius->seen, id))++)
		strv_push(a, &radius->tasks, id);
}

static void add_pending_event(const struct workspace *ws, struct radius *radius,
			      struct object object)
{
	struct task_finder finder = task_finder_for(ws);
	struct event event = {.path = object.path};
	struct err unreadable;
	int dismissals = 0;

	if (!event_parse(object.doc, &event, &unreadable) || !event.pending)
		return;
	events_count(ws, &(struct event_filter){.kind = "dismissal", .about = event.id},
		     &dismissals, &unreadable);
	if (dismissals)
		return;

	const struct task *t = task_finder_get(&finder, event.about);
	const char *project = event_project(ws, &event, t ? &t->file : NULL);

	if (t)
		add_task(ws->arena, radius, t->id);
	if (!str_equal(event.kind, "finding"))
		return;
	radius->tree_wide |= !project;
	if (project)
		strv_push_unique(ws->arena, &radius->projects, project);
}

void radius_add(const struct workspace *ws, struct radius *radius, struct object object)
{
	const char *name = object_name(object);
	strv parts = strv_split(ws->arena, object.path, '/');

	if (str_after(name, "event:")) {
		add_pending_event(ws, radius, object);
	} else if (str_after(name, "task:")) {
		add_task(ws->arena, radius, str_after(name, "task:"));
	} else if (str_after(object.path, "projects/")) {
		strv_push_unique(ws->arena, &radius->projects, parts.items[1]);
		radius->tree_wide |=
			str_equal(doc_choice(object.doc, "scope", note_scope_names), "workspace");
	}
}

static bool answers_to(const char *name, const char *ref)
{
	const char *id = strchr(name, ':');

	return str_equal(name, ref) || (id && str_equal(id + 1, ref)) ||
	       (str_after(name, "note:") && str_equal(path_base(name), ref));
}

static bool find_object(const struct workspace *ws, const char *ref, struct object *object,
			struct err *e)
{
	const char *path = NULL;
	lineage_edge_list edges;
	strv names = {0};
	struct task t;

	if (!lineage_edges(ws, &edges, e))
		return false;
	vec_each (edge, &edges) {
		if (edge->path && answers_to(edge->object, ref)) {
			strv_push_unique(ws->arena, &names, edge->object);
			path = edge->path;
		}
	}
	if (names.len > 1)
		return err_set(e, ERR_FAILED, "'%s' names several objects; give one of %s", ref,
			       strv_summary(ws->arena, &names));
	if (!path && task_find(ws, ref, NULL, &t, e))
		path = task_file_path(ws->arena, &t.file);
	if (!path && e->kind == ERR_NOT_FOUND)
		err_format(
			e, ERR_NOT_FOUND,
			"nothing with an origin is called '%s'; see `dacli taint " EXTERNAL_ORIGIN
			"`",
			ref);
	return path && taint_load(ws, path, object, e);
}

bool taint_clear(struct workspace *ws, const struct actor *actor, const char *ref,
		 const char *reason, struct review *review, struct err *e)
{
	auto_txn struct txn txn = {0};
	struct object object;

	if (!actor_is_root(actor))
		return err_set(
			e, ERR_REFUSED,
			"only the operator can vouch for outside text; ask them to review it");
	if (!txn_begin(ws, &txn, e) || !find_object(ws, ref, &object, e))
		return false;

	strv open = lineage_open_marks(&(struct lineage){ws}, object);
	*review = (struct review){object_name(object), marks_origins(ws->arena, &open),
				  .event.author = actor->id};
	if (open.len)
		clearance_append(&txn, object, &open, reason, &review->event);
	return txn_commit(&txn, e);
}

bool taint_withdraw(struct txn *txn, const struct event *review, struct err *e)
{
	const struct lineage again = {txn->ws, .marks = clearance_marks(txn->ws->arena, review)};
	reached_list derived;

	if (!walk(txn->ws, NULL, review->about, &derived, e))
		return false;
	vec_each (reached, &derived) {
		struct object object;

		if (!(*reached)->path)
			continue;
		if (!taint_load(txn->ws, (*reached)->path, &object, e))
			return false;

		struct doc marked = *object.doc;
		lineage_store(&again, &marked);
		txn_put(txn, object.path, marked.text);
	}
	return true;
}
