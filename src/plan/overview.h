/* What has just happened in the workspace, and what can happen next. */
#pragma once

#include "plan/ready.h"
#include "store/event.h"

struct happening {
	const struct event *event;
	const char *subject; /* a task's full name, or whatever else it is about; or NULL */
};

struct overview {
	VEC(struct happening) recent; /* the newest first */
	scheduled_list ready;	      /* all of them, the most urgent first */
};

bool overview_gather(const struct workspace *ws, int recent, struct overview *overview,
		     struct err *e);
