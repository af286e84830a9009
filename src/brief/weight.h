/* Estimating the part of a brief that does not depend on the task, without building one. */
#pragma once

#include "base/map.h"
#include "store/note_query.h"

/* Keeps what it has learnt, so that weighing every project costs one look at the workspace. */
struct brief_scale {
	const struct workspace *ws;
	struct map bytes; /* by project */
	note_summary_list lessons;
};

struct brief_scale brief_scale_for(const struct workspace *ws);
/* The project's own sections, and as many of its notes and of others' lessons as have room. */
bool brief_weigh(struct brief_scale *scale, const char *project, size_t *bytes, struct err *e);
