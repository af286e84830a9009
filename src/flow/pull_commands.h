/* `pr`, `pr status` and `--pr-number`: one task's pull request, at a person's word. */
#pragma once

#include "flow/delivery.h"

struct pr_request {
	struct task *task;
	const char *slice; /* as --slice names the task */
	struct delivery how;
	bool with_verdicts, include_internal;
	bool approves, requests_changes;
};

/* The caller of these two fills in the runner's workspace and caller. This one adds "tasks". */
bool pr_open(struct runner *runner, struct pr_request *request, struct datum *result,
	     struct err *e);
/* Asks GitHub before git, and writes nothing. */
bool pr_status(struct runner *runner, const struct task *t, struct datum *described, struct err *e);
/* In a linked project, makes the task's branch that pull request's head, if it loses nothing. */
bool pr_fetch(const struct runner *runner, const struct project *project, const struct task *t,
	      int number, struct err *e);
