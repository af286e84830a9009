#include "plan/graph.h"

typedef VEC(struct task_lookup) lookup_list;

bool graph_load(const struct workspace *ws, const char *project, unsigned statuses,
		struct graph *graph, struct err *e)
{
	task_summary_list tasks;

	if (!task_summaries(ws, project, statuses, &tasks, e))
		return false;
	*graph = (struct graph){task_finder_for(ws),
				arena_alloc(ws->arena, tasks.len, sizeof(struct node)), tasks.len};
	for (size_t i = 0; i < tasks.len; i++)
		graph->nodes[i].task = &tasks.items[i];
	return true;
}

static int compare_file_to_node(const void *x, const void *y)
{
	const struct task_file *file = x;
	const struct task_file *other = &((const struct node *)y)->task->file;
	int order = strcmp(file->project, other->project);

	order = order ? order : (file->seq > other->seq) - (file->seq < other->seq);
	order = order ? order : strcmp(file->name, other->name);
	return order ? order : (int)file->status - (int)other->status;
}

static struct node *node_at(const struct graph *graph, const struct task_file *file)
{
	return file ? bsearch(file, graph->nodes, graph->count, sizeof(*graph->nodes),
			      compare_file_to_node)
		    : NULL;
}

/* An id that several nodes have is left without a value. */
static struct map nodes_by_id(const struct graph *graph)
{
	struct map by_id = {graph->finder.ws->arena};
	strv repeated = {0};

	for (struct node *node = graph->nodes; node < graph->nodes + graph->count; node++) {
		size_t known = by_id.len;

		map_put(&by_id, node->task->id, node);
		if (by_id.len == known)
			strv_push(by_id.arena, &repeated, node->task->id);
	}
	vec_each (id, &repeated)
		map_put(&by_id, *id, NULL);
	return by_id;
}

/* Most edges are ids of the graph's own tasks, which spares each a query and a look at its file. */
bool graph_link_dependencies(struct graph *graph, struct err *e)
{
	struct arena *a = graph->finder.ws->arena;
	VEC(struct dependency *) sought = {0};
	lookup_list lookups = {0};
	const struct map by_id = nodes_by_id(graph);
	struct err misspelt;

	for (struct node *node = graph->nodes; node < graph->nodes + graph->count; node++) {
		strv spellings = strv_split(a, node->task->depends_on, '\n');

		vec_each (spelling, &spellings)
			vec_push(a, &node->dependencies, {*spelling});
		vec_each (dependency, &node->dependencies) {
			const char *ref;

			if (!edge_parse(a, dependency->spelling, &ref, &dependency->type,
					&misspelt))
				continue;
			dependency->node = str_after(ref, "t-") ? map_get(&by_id, ref) : NULL;
			if (dependency->node && str_equal(dependency->node->task->file.project,
							  node->task->file.project)) {
				dependency->file = &dependency->node->task->file;
				continue;
			}
			vec_push(a, &sought, dependency);
			vec_push(a, &lookups, {ref, node->task->file.project});
		}
	}
	if (!task_finder_find_all(&graph->finder, lookups.items, lookups.len, e))
		return false;
	for (size_t i = 0; i < sought.len; i++) {
		sought.items[i]->file = lookups.items[i].file;
		sought.items[i]->node = node_at(graph, lookups.items[i].file);
	}
	return true;
}

bool graph_link_parents(struct graph *graph, struct err *e)
{
	struct arena *a = graph->finder.ws->arena;
	VEC(struct node *) children = {0};
	lookup_list lookups = {0};

	for (struct node *node = graph->nodes; node < graph->nodes + graph->count; node++) {
		if (!node->task->parent)
			continue;
		vec_push(a, &children, node);
		vec_push(a, &lookups, {node->task->parent, node->task->file.project});
	}
	if (!task_finder_find_all(&graph->finder, lookups.items, lookups.len, e))
		return false;
	for (size_t i = 0; i < children.len; i++)
		children.items[i]->parent = node_at(graph, lookups.items[i].file);
	return true;
}

static void report_unresolved(struct graph *graph, const struct task_file *of, const char *spelling)
{
	const struct workspace *ws = graph->finder.ws;
	const struct task_file *file;
	enum edge_type type;
	const char *ref;
	struct err why;

	if (!edge_parse(ws->arena, spelling, &ref, &type, &why) ||
	    !task_finder_find(&graph->finder, ref, of->project, &file, &why))
		report_warning(ws->report, "%s waits on an unresolvable dependency: %s",
			       task_full_name(ws->arena, of), why.text);
}

void graph_report_unresolved(struct graph *graph)
{
	for (const struct node *node = graph->nodes; node < graph->nodes + graph->count; node++)
		vec_each (dependency, &node->dependencies)
			if (!dependency->file)
				report_unresolved(graph, &node->task->file, dependency->spelling);
}

const char *task_full_name(struct arena *a, const struct task_file *file)
{
	return str_format(a, "%s/%s", file->project, file->name);
}

bool task_is_aggregate(const struct task_summary *t)
{
	return str_equal(t->kind, "aggregate");
}

bool task_is_anchor(const struct task_summary *t)
{
	return str_equal(t->owner, ANCHOR_OWNER) && str_after(t->title, ANCHOR_TITLE);
}

bool task_is_work(const struct task_summary *t)
{
	return !task_is_aggregate(t) && !task_is_anchor(t);
}
