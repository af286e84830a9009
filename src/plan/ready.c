#include "plan/ready.h"

#include "plan/task_work.h"

static bool is_hindered(const struct node *node)
{
	vec_each (dependency, &node->dependencies)
		if (edge_hinders(dependency->type, dependency->file))
			return true;
	return false;
}

/* A priority that is unknown ranks as none does. */
static int task_urgency(const struct task_summary *t)
{
	int rank = 0;

	while (task_priority_names[rank] && !str_equal(t->priority, task_priority_names[rank]))
		rank++;
	return rank;
}

static struct scheduled_task ranked_entry(const struct schedule *schedule, const struct node *node)
{
	struct scheduled_task entry = schedule_entry(schedule, node);

	entry.urgency = task_urgency(node->task);
	entry.seq = node->task->file.seq;
	return entry;
}

static int compare_urgency(const void *x, const void *y)
{
	const struct scheduled_task *first = x;
	const struct scheduled_task *second = y;
	int order = first->urgency - second->urgency;

	if (!order && first->slack != second->slack)
		return first->slack < second->slack ? -1 : 1;
	order = order ? order : first->seq - second->seq;
	return order ? order : (first->node > second->node) - (first->node < second->node);
}

bool agenda_build(const struct workspace *ws, const char *project, unsigned statuses,
		  struct agenda *agenda, struct err *e)
{
	const struct graph *graph = &agenda->schedule.graph;

	*agenda = (struct agenda){0};
	if (!schedule_build(ws, project, &agenda->schedule, e) ||
	    !leases_live(ws, &agenda->live, e))
		return false;
	agenda->locks = locks_held(ws);
	vec_each (lease, &agenda->live)
		if (lease->task_id)
			strv_push(ws->arena, &agenda->running, lease->task_id);
	for (const struct node *node = graph->nodes; node < graph->nodes + graph->count; node++) {
		scheduled_list *list = is_hindered(node) ? &agenda->waiting : &agenda->unhindered;

		if (statuses & TASK_IN(node->task->file.status) && task_is_work(node->task) &&
		    !str_equal(node->task->priority, "wont"))
			vec_push(ws->arena, list, ranked_entry(&agenda->schedule, node));
	}
	vec_sort(&agenda->unhindered, compare_urgency);
	vec_sort(&agenda->waiting, compare_urgency);
	return true;
}

void agenda_report_faults(struct agenda *agenda)
{
	struct err cycle;

	graph_report_unresolved(&agenda->schedule.graph);
	if (!schedule_check_acyclic(&agenda->schedule, &cycle))
		report_warning(agenda->schedule.graph.finder.ws->report, "%s", cycle.text);
}

const struct scheduled_task *agenda_take(struct agenda *agenda)
{
	while (agenda->taken < agenda->unhindered.len) {
		const struct scheduled_task *next = &agenda->unhindered.items[agenda->taken++];
		const char *id = next->node->task->id;

		if (!strv_has(&agenda->running, id) &&
		    !locks_include(&agenda->locks,
				   task_lock_name(agenda->schedule.graph.finder.ws, id)))
			return next;
	}
	return NULL;
}
