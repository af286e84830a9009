/* Advice on what to start now. */
#pragma once

#include "plan/ready.h"
#include "store/note_query.h"

struct suggestion {
	const struct scheduled_task *task;
	note_summary_list lessons; /* of other projects, on the same subject */
};

struct advice {
	struct agenda agenda;
	VEC(struct suggestion) suggestions; /* all of one priority */
	size_t outranking; /* how many of agenda.waiting, from its start, are more urgent */
};

/* Suggests up to `limit` open tasks of `project`, or of all. */
bool advise_next(const struct workspace *ws, const char *project, size_t limit,
		 struct advice *advice, struct err *e);
