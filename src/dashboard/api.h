/* What the page can ask for under api/, apart from the live picture. Each answer is bounded. */
#pragma once

#include "base/datum.h"
#include "store/workspace.h"

struct parameters {
	const char *(*get)(void *context, const char *name);
	void *context;
};

/* Fills in the object `result`, and lists under "warnings" whatever the operation reported. */
bool api_call(struct arena *a, const char *root, const char *name, const struct parameters *given,
	      struct datum *result, struct err *e);

/* The parameters, checked. A text that was not given is NULL, and a number 0. */
struct request {
	const struct workspace *ws;
	const char *project, *ref, *words;
	int limit, tail, cursor;
};

typedef bool endpoint(const struct request *request, struct datum *result, struct err *e);

endpoint api_board, api_graph, api_burndown, api_task;
endpoint api_runs, api_spend, api_run, api_brief, api_transcript, api_diff, api_evidence;
