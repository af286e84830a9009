/* What waits for the user, each thing with the command that moves it on. */
#pragma once

#include "store/project.h"
#include "store/task_query.h"

enum {
	NEEDS_LISTED = 50 /* of each kind; the rest are only counted */
};

/* In the order in which they are shown. */
enum need_kind {
	NEED_QUESTION,
	NEED_APPROVAL,
	NEED_PROPOSAL,
	NEED_PARKED,
	NEED_KIND_COUNT,
};

extern const char *const need_kind_names[];

struct need {
	const struct task *task;    /* or NULL */
	const char *event, *author; /* of a question or a proposal; else NULL */
	const char *text;
	const char *command;
};

struct needs {
	VEC(struct need) listed[NEED_KIND_COUNT];
	int totals[NEED_KIND_COUNT];
	task_list in_hand; /* those that would be parked, were no engine working on them */
};

/* Its cost grows with the blocked tasks and the pending events, and not with the rest. */
bool needs_gather(const struct workspace *ws, const project_list *projects, struct needs *needs,
		  struct err *e);
