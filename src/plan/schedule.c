#include "plan/schedule.h"

#include "plan/estimate.h"

enum {
	/* Te is a sum of sixths, so estimates of up to six decimals stay exact. */
	TICKS_PER_POINT = 6 * 1000 * 1000
};

static double in_points(int64_t ticks)
{
	return (double)ticks / TICKS_PER_POINT;
}

static bool has_aggregate(const struct graph *graph)
{
	for (size_t i = 0; i < graph->count; i++)
		if (task_is_aggregate(graph->nodes[i].task))
			return true;
	return false;
}

/* An aggregate stands for the moment when its children are done, so it has no start to follow. */
static bool constrains(const struct dependency *dependency)
{
	bool follows_start = dependency->type == EDGE_SS || dependency->type == EDGE_SF;

	return dependency->node && !(follows_start && task_is_aggregate(dependency->node->task));
}

static void add_activity(struct arena *a, struct schedule *schedule, size_t i)
{
	const struct graph *graph = &schedule->graph;
	const struct node *node = &graph->nodes[i];
	struct network *network = &schedule->network;

	if (task_is_work(node->task)) {
		double points = task_points(node->task);

		// NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and far below 2^52
		network->timings[i].duration = (int64_t)(points * TICKS_PER_POINT + 0.5);
		if (!points)
			strv_push(a, &schedule->unsized, task_full_name(a, &node->task->file));
	}
	vec_each (dependency, &node->dependencies)
		if (constrains(dependency))
			vec_push(a, &network->precedences,
				 {graph_index(graph, dependency->node), i, dependency->type});
	if (node->parent && task_is_aggregate(node->parent->task))
		vec_push(a, &network->precedences, {i, graph_index(graph, node->parent), EDGE_FS});
}

bool schedule_build(const struct workspace *ws, const char *project, struct schedule *schedule,
		    struct err *e)
{
	struct arena *a = ws->arena;
	struct graph *graph = &schedule->graph;

	*schedule = (struct schedule){0};
	if (!graph_load(ws, project, TASK_IN(TASK_OPEN) | TASK_IN(TASK_ACTIVE), graph, e) ||
	    !graph_link_dependencies(graph, e) ||
	    (has_aggregate(graph) && !graph_link_parents(graph, e)))
		return false;
	schedule->network =
		(struct network){arena_alloc(a, graph->count, sizeof(struct timing)), graph->count};
	for (size_t i = 0; i < graph->count; i++)
		add_activity(a, schedule, i);
	if (!network_solve(a, &schedule->network))
		vec_each (i, &schedule->network.cycle)
			strv_push(a, &schedule->cycle,
				  task_full_name(a, &graph->nodes[*i].task->file));
	return true;
}

bool schedule_check_acyclic(const struct schedule *schedule, struct err *e)
{
	return !schedule->cycle.len ||
	       err_set(e, ERR_FAILED,
		       "a dependency cycle runs through %s; break it with `dacli task depend <ref> "
		       "--remove <ref>`",
		       strv_summary(schedule->graph.finder.ws->arena, &schedule->cycle));
}

bool schedule_check_sized(const struct schedule *schedule, struct err *e)
{
	return !schedule->unsized.len ||
	       err_set(e, ERR_FAILED,
		       "no estimate for %s; run `dacli task estimate <ref> --estimate o,m,p`",
		       strv_summary(schedule->graph.finder.ws->arena, &schedule->unsized));
}

bool schedule_is_timed(const struct schedule *schedule)
{
	return !schedule->cycle.len && !schedule->unsized.len;
}

double schedule_duration(const struct schedule *schedule)
{
	return in_points(schedule->network.duration);
}

struct scheduled_task schedule_entry(const struct schedule *schedule, const struct node *node)
{
	const struct timing *timing =
		&schedule->network.timings[graph_index(&schedule->graph, node)];

	if (!schedule_is_timed(schedule))
		return (struct scheduled_task){node, task_points(node->task)};
	return (struct scheduled_task){
		.node = node,
		.points = task_points(node->task),
		.early_start = in_points(timing->early_start),
		.early_finish = in_points(timing->early_start + timing->duration),
		.slack = in_points(timing_slack(timing)),
		.critical = !timing_slack(timing),
	};
}

int schedule_compare_starts(const void *x, const void *y)
{
	const struct scheduled_task *first = x;
	const struct scheduled_task *second = y;

	if (first->early_start != second->early_start)
		return first->early_start < second->early_start ? -1 : 1;
	return (first->node > second->node) - (first->node < second->node);
}

/* Such an edge still keeps the task from being ready, so its start may be later than shown. */
static void report_edges_left_out(const struct workspace *ws, const struct node *node)
{
	vec_each (dependency, &node->dependencies)
		if (dependency->file && !dependency->node && dependency->file->status != TASK_DONE)
			report_step(ws->report, "%s also depends on %s (%s), which is left out",
				    node->task->file.name,
				    task_full_name(ws->arena, dependency->file),
				    task_status_names[dependency->file->status]);
}

bool timetable_build(const struct workspace *ws, const char *project, struct timetable *timetable,
		     struct err *e)
{
	struct schedule schedule;

	if (!schedule_build(ws, project, &schedule, e))
		return false;
	graph_report_unresolved(&schedule.graph);
	if (!schedule_check_acyclic(&schedule, e) || !schedule_check_sized(&schedule, e))
		return false;
	*timetable = (struct timetable){schedule_duration(&schedule)};
	for (size_t i = 0; i < schedule.graph.count; i++) {
		const struct node *node = &schedule.graph.nodes[i];

		report_edges_left_out(ws, node);
		if (task_is_work(node->task))
			vec_push(ws->arena, &timetable->tasks, schedule_entry(&schedule, node));
	}
	vec_sort(&timetable->tasks, schedule_compare_starts);
	return true;
}
