#include "plan/outline.h"

/* Marks each task with the first walk upwards to reach it. A walk that meets itself is a cycle. */
static void cut_cycles(const struct workspace *ws, struct graph *graph)
{
	const struct node **reached_from = arena_alloc(ws->arena, graph->count, sizeof(void *));

	for (struct node *start = graph->nodes; start < graph->nodes + graph->count; start++) {
		struct node *at = start;

		for (; at && !reached_from[graph_index(graph, at)]; at = at->parent)
			reached_from[graph_index(graph, at)] = start;
		if (!at || reached_from[graph_index(graph, at)] != start)
			continue;
		at->parent = NULL;
		report_warning(
			ws->report, "%s is its own ancestor; mend `parent` in %s",
			at->task->file.name,
			workspace_path(ws, "%s", task_file_path(ws->arena, &at->task->file)));
	}
}

bool outline_build(const struct workspace *ws, const char *project, outline *rows, struct err *e)
{
	struct arena *a = ws->arena;
	outline pending = {0};
	struct graph graph;

	if (!graph_load(ws, project, TASK_ANY, &graph, e) || !graph_link_parents(&graph, e))
		return false;
	cut_cycles(ws, &graph);

	/* Gathered last to first, since a stack turns them round. */
	node_list *children = arena_alloc(a, graph.count, sizeof(*children));
	for (size_t i = graph.count; i-- > 0;) {
		const struct node *node = &graph.nodes[i];

		if (node->parent)
			vec_push(a, &children[graph_index(&graph, node->parent)], node);
		else
			vec_push(a, &pending, {node});
	}
	*rows = (outline){0};
	while (pending.len) {
		struct outline_row row = pending.items[--pending.len];

		vec_push(a, rows, row);
		vec_each (child, &children[graph_index(&graph, row.node)])
			vec_push(a, &pending, {*child, row.depth + 1});
	}
	return true;
}
