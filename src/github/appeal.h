/* Issues that ask a person for help: an escalation, and a report of a fault in dacli. */
#pragma once

#include "github/issues.h"
#include "store/agent.h"
#include "store/event.h"
#include "store/task.h"

struct escalation {
	struct task *task;	 /* or NULL */
	struct project *project; /* NULL for the task's, or the only one */
	const char *summary;
};

/* Asks here and on GitHub. While the same question is open, both are reused. */
bool appeal_escalate(struct gh *gh, const struct actor *actor, const struct escalation *escalation,
		     struct event *question, struct datum *result, struct err *e);

struct fault_report {
	const char *title, *repo;
	const char *body, *run; /* or NULL */
	bool disclose;		/* the workspace's name, and the end of the run's transcript */
};

/* Naming the repository is consent to send the words that were given, and no others. */
bool appeal_report(struct gh *gh, const struct fault_report *report, struct datum *result,
		   struct err *e);
