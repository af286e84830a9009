/* The edges between all of a workspace's documents, through the index. */
#pragma once

#include "store/lineage.h"

/* What a listing needs of a document, without reading it. */
struct object_facts {
	const char *path, *title;
	const char *version; /* NULL unless doc_has_marks */
	const char *marks;   /* object_marks, one to a line */
	bool is_workspace_wide;
};

struct lineage_edge {
	const char *object, *source;
	const struct object_facts *facts; /* on one edge of each object that has a document */
};

typedef VEC(struct lineage_edge) lineage_edge_list;

/* By object, then source. */
bool lineage_edges(const struct workspace *ws, lineage_edge_list *edges, struct err *e);
