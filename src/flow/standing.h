/* Where a task stands, and the one command that moves it on. */
#pragma once

#include "base/datum.h"
#include "store/project.h"
#include "store/task.h"

bool standing_describe(const struct workspace *ws, const struct task *t, struct datum *described,
		       struct err *e);
const char *standing_answer_command(struct arena *a, const char *question);
/* The same for the task's newest open question, or NULL. */
const char *standing_answer(const struct workspace *ws, const struct task *t);
/* The next command alone, for an idle task that waits for no other. The branch may be NULL. */
const char *standing_next(const struct task *t, const struct project *project,
			  const char *unlanded_branch);
