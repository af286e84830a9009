/* Checking that tasks say plainly when they are done, and are worth a run each. */
#pragma once

#include "store/task_query.h"

struct lint_finding {
	const struct task_summary *task;
	const char *where; /* "title", "criterion N", "estimate" or a section's name */
	bool major;	   /* or else moderate */
	const char *category, *term, *advice;
	size_t offset;	  /* in the file */
	int line, column; /* from 1; the column counts characters */
};

typedef VEC(struct lint_finding) lint_list;

/* Of the tasks that task_summaries gives, and in its order. */
bool lint_backlog(const struct workspace *ws, const char *project, unsigned statuses,
		  lint_list *findings, struct err *e);
bool lint_task(const struct workspace *ws, const struct task *t, lint_list *findings,
	       struct err *e);
