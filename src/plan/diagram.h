/* The part of the dependency graph that is worth drawing: what has least slack and starts first. */
#pragma once

#include "plan/schedule.h"

enum {
	DIAGRAM_MAX_TASKS = 120,
	DIAGRAM_MAX_ARROWS = 240,
};

struct arrow {
	size_t from, to; /* among the diagram's tasks, the earlier first */
	enum edge_type type;
	bool critical;
};

struct diagram {
	struct schedule schedule;
	scheduled_list tasks;
	VEC(struct arrow) arrows;
	size_t unlinked; /* tasks with no dependency either way, which are drawn only if critical */
	size_t tasks_left_out, arrows_left_out;
};

/* Of the open and active tasks of `project`, or of all. */
bool diagram_build(const struct workspace *ws, const char *project, struct diagram *diagram,
		   struct err *e);
/* A blocked task is not scheduled, so not drawn. The first that it waits for, or NULL. */
const struct task_file *diagram_blocked_dependency(const struct node *node);
