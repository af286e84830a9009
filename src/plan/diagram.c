#include "plan/diagram.h"

static int compare_claims_to_space(const void *x, const void *y)
{
	const struct scheduled_task *first = x;
	const struct scheduled_task *second = y;

	if (first->slack != second->slack)
		return first->slack < second->slack ? -1 : 1;
	return schedule_compare_starts(x, y);
}

static void choose_tasks(struct arena *a, struct diagram *diagram)
{
	const struct schedule *schedule = &diagram->schedule;
	bool *linked = arena_alloc(a, schedule->graph.count, sizeof(*linked));

	vec_each (p, &schedule->network.precedences)
		linked[p->earlier] = linked[p->later] = true;
	for (size_t i = 0; i < schedule->graph.count; i++) {
		struct scheduled_task entry = schedule_entry(schedule, &schedule->graph.nodes[i]);

		/* Where nothing depends on anything, the longest tasks are no path to speak of. */
		if (linked[i] || (entry.critical && schedule->network.precedences.len))
			vec_push(a, &diagram->tasks, entry);
		else
			diagram->unlinked++;
	}
	vec_sort(&diagram->tasks, compare_claims_to_space);
	if (diagram->tasks.len > DIAGRAM_MAX_TASKS) {
		diagram->tasks_left_out = diagram->tasks.len - DIAGRAM_MAX_TASKS;
		diagram->tasks.len = DIAGRAM_MAX_TASKS;
	}
}

/* Both tasks may be critical by way of others, while this edge has time to spare. */
static bool is_critical(const struct scheduled_task *from, const struct scheduled_task *to,
			enum edge_type type)
{
	bool from_finish = type == EDGE_FS || type == EDGE_FF;
	bool to_start = type == EDGE_FS || type == EDGE_SS;

	return from->critical && to->critical &&
	       (from_finish ? from->early_finish : from->early_start) ==
		       (to_start ? to->early_start : to->early_finish);
}

/* `drawn` runs parallel to the graph, and has NULL for a task that is left out. */
static void add_arrows(struct arena *a, struct diagram *diagram,
		       const struct scheduled_task **drawn, bool critical)
{
	const struct scheduled_task *first = diagram->tasks.items;

	vec_each (p, &diagram->schedule.network.precedences) {
		const struct scheduled_task *from = drawn[p->earlier];
		const struct scheduled_task *to = drawn[p->later];

		if (!from || !to || is_critical(from, to, p->type) != critical)
			continue;
		if (diagram->arrows.len == DIAGRAM_MAX_ARROWS)
			diagram->arrows_left_out++;
		else
			vec_push(a, &diagram->arrows,
				 {(size_t)(from - first), (size_t)(to - first), p->type, critical});
	}
}

bool diagram_build(const struct workspace *ws, const char *project, struct diagram *diagram,
		   struct err *e)
{
	const struct graph *graph = &diagram->schedule.graph;

	*diagram = (struct diagram){0};
	if (!schedule_build(ws, project, &diagram->schedule, e))
		return false;
	choose_tasks(ws->arena, diagram);

	const struct scheduled_task **drawn = arena_alloc(ws->arena, graph->count, sizeof(*drawn));
	vec_each (entry, &diagram->tasks)
		drawn[graph_index(graph, entry->node)] = entry;
	add_arrows(ws->arena, diagram, drawn, true);
	add_arrows(ws->arena, diagram, drawn, false);
	return true;
}

const struct task_file *diagram_blocked_dependency(const struct node *node)
{
	vec_each (dependency, &node->dependencies)
		if (dependency->file && dependency->file->status == TASK_BLOCKED &&
		    edge_hinders(dependency->type, dependency->file))
			return dependency->file;
	return NULL;
}
