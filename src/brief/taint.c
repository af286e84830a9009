#include "brief/taint.h"

#include "base/path.h"
#include "plan/mailbox.h"
#include "store/clearance.h"
#include "store/event_query.h"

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

		if (edge->facts)
			object->reached.facts = edge->facts;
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

/* Skills are written for a YAML reader, so this suits any object. */
static bool taint_load(const struct workspace *ws, const char *path, struct object *object,
		       struct err *e)
{
	doc_loader *load = str_after(path, "skills/") ? doc_load_wrapped : doc_load;
	struct doc *d = arena_new(ws->arena, struct doc);

	*object = (struct object){path, d};
	return load(ws->arena, workspace_path(ws, "%s", path), d, e);
}

static void add_once(struct arena *a, strv *list, struct map *seen, const char *item)
{
	seen->arena = a;
	if (!(*map_counter(seen, item))++)
		strv_push(a, list, item);
}

static bool add_if_pending(const struct workspace *ws, struct radius *radius, const char *path,
			   struct err *e)
{
	struct task_finder finder = task_finder_for(ws);
	event_list events = {0};

	if (!radius->pending.arena &&
	    !events_outline(ws, &(struct event_filter){.pending = true}, &events, e))
		return false;
	radius->pending.arena = ws->arena;
	vec_each (event, &events)
		map_put(&radius->pending, event->path, event);

	struct event *event = map_get(&radius->pending, path);
	if (!event || !event_fill_in(ws, event) || !event->pending)
		return true;

	const struct task *t = task_finder_get(&finder, event->about);
	const char *project = event_project(ws, event, t ? &t->file : NULL);

	if (t)
		add_once(ws->arena, &radius->tasks, &radius->seen_tasks, t->id);
	if (!str_equal(event->kind, "finding"))
		return true;
	radius->tree_wide |= !project;
	if (project)
		add_once(ws->arena, &radius->projects, &radius->seen_projects, project);
	return true;
}

bool radius_add(const struct workspace *ws, struct radius *radius, const struct reached *object,
		struct err *e)
{
	const char *in_project = str_after(object->facts->path, "projects/");
	const char *task = str_after(object->name, "task:");
	struct arena *a = ws->arena;

	if (str_after(object->name, "event:"))
		return add_if_pending(ws, radius, object->facts->path, e);
	if (task) {
		add_once(a, &radius->tasks, &radius->seen_tasks, task);
	} else if (in_project) {
		add_once(a, &radius->projects, &radius->seen_projects,
			 str_dup(a, (struct str){in_project, strcspn(in_project, "/")}));
		radius->tree_wide |= object->facts->is_workspace_wide;
	}
	return true;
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
		if (edge->facts && answers_to(edge->object, ref)) {
			strv_push_unique(ws->arena, &names, edge->object);
			path = edge->facts->path;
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

		if (!(*reached)->facts)
			continue;
		if (!taint_load(txn->ws, (*reached)->facts->path, &object, e))
			return false;

		struct doc marked = *object.doc;
		lineage_store(&again, &marked);
		txn_put(txn, object.path, marked.text);
	}
	return true;
}
