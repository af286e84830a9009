/* `work --issue`: a stranger's text becomes a task, on which the owner lets an agent loose. */
#pragma once

#include "run/runner.h"

/* Asks a person for a yes. */
struct consent {
	bool (*ask)(void *context, const char *question); /* NULL if there is nobody to ask */
	void *context;
	bool is_forced; /* the launch overrides the taint gate, and the task stays tainted */
};

/* Finds or files the issue's task. Text that nobody has reviewed is shown, and cleared on a yes. */
bool issue_take(const struct runner *runner, const struct project *project, int number,
		const struct consent *consent, struct task *t, struct err *e);
