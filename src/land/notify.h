/*
 * A project's `notify` command. It is the operator's own, so it runs unconfined, and what agents
 * wrote reaches it only in variables and on stdin. It runs beside the caller and cannot fail it.
 */
#pragma once

#include <sys/types.h>

#include "base/datum.h"
#include "store/project.h"

enum {
	NOTIFY_MAX_AT_ONCE = 256
};

enum notice {
	NOTICE_NONE,
	NOTICE_LANDED,
	NOTICE_FAILED,
	NOTICE_NEEDS_YOU,
};

/* Zeroed to start. */
struct notifier {
	pid_t senders[NOTIFY_MAX_AT_ONCE];
	size_t count;
};

/* Returns at once. `facts` is an object about one task, whose `project` says whom to tell. */
void notifier_send(struct notifier *n, const struct workspace *ws, enum notice notice,
		   const struct datum *facts);
/* Waits for those that were sent, each of which has a time limit. */
void notifier_close(struct notifier *n);
#define auto_notifier CLEANUP(notifier_close)

/* The files that the command names, as patterns. A change to one would run with full access. */
strv notify_scripts(const struct workspace *ws, const struct project *project, const char *top);
