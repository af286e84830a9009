/* Tasks with their refs resolved: what each depends on, and what it is part of. */
#pragma once

#include "plan/edge.h"
#include "store/task_finder.h"

struct dependency {
	const char *spelling;
	enum edge_type type;
	const struct task_file *file; /* NULL if the spelling names no one task */
	struct node *node;	      /* NULL too if that task is outside the graph */
};

struct node {
	const struct task_summary *task;
	VEC(struct dependency) dependencies;
	struct node *parent; /* or NULL */
};

typedef VEC(const struct node *) node_list;

struct graph {
	struct task_finder finder;
	struct node *nodes; /* by project and seq */
	size_t count;
};

/* Enters the tasks that task_summaries gives. Each kind of link is resolved only when asked for. */
bool graph_load(const struct workspace *ws, const char *project, unsigned statuses,
		struct graph *graph, struct err *e);
bool graph_link_dependencies(struct graph *graph, struct err *e);
bool graph_link_parents(struct graph *graph, struct err *e);
/* Warns of each dependency that names no one task, with the reason. */
void graph_report_unresolved(struct graph *graph);

/* A node's place in arrays that run parallel to the graph. */
static inline size_t graph_index(const struct graph *graph, const struct node *node)
{
	return (size_t)(node - graph->nodes);
}

/* <project>/NNN-slug */
const char *task_full_name(struct arena *a, const struct task_file *file);
bool task_is_aggregate(const struct task_summary *t);
#define ANCHOR_OWNER "loop"
#define ANCHOR_TITLE "Continuous improvement"

/* The standing task on which a loop reviews its project. */
bool task_is_anchor(const struct task_summary *t);
/* False for an aggregate and for the loop's anchor, which only stand for the work of others. */
bool task_is_work(const struct task_summary *t);
