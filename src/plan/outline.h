/* The work breakdown: every task below its parent. */
#pragma once

#include "plan/graph.h"

struct outline_row {
	const struct node *node;
	size_t depth;
};

typedef VEC(struct outline_row) outline;

/* In reading order. A task whose parent is missing, or that is its own ancestor, is at the top. */
bool outline_build(const struct workspace *ws, const char *project, outline *rows, struct err *e);
