/* The edges between all of a workspace's documents, through the index. */
#pragma once

#include "store/lineage.h"

struct lineage_edge {
	const char *object, *source;
	const char *path; /* of the object; NULL where only another document tells of it */
};

typedef VEC(struct lineage_edge) lineage_edge_list;

/* By object, then source. */
bool lineage_edges(const struct workspace *ws, lineage_edge_list *edges, struct err *e);
