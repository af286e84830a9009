/* Checking that tasks say plainly when they are done, and are worth a run each. */
#pragma once

#include "doctor/proofread.h"
#include "store/task_query.h"

struct lint_finding {
	const struct task_summary *task;
	struct flaw flaw;
};

typedef VEC(struct lint_finding) lint_list;

/* Of the tasks that task_summaries gives, and in its order. */
bool lint_backlog(const struct workspace *ws, const char *project, unsigned statuses,
		  lint_list *findings, struct err *e);
bool lint_task(const struct workspace *ws, const struct task *t, lint_list *findings,
	       struct err *e);
