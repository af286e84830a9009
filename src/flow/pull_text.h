/* What a task's pull request says. */
#pragma once

#include "flow/task_pull.h"

/* With the task's findings only where the gate, which has been passed, shows internal records. */
bool pull_text(const struct forge *forge, const struct offer *offer, struct pull_draft *draft,
	       struct err *e);
/* How far the task's findings are trusted, and what each panel's seats said. Internal. */
bool pull_verdicts_text(const struct workspace *ws, const struct task *t, const char **text,
			struct err *e);
