/* What the records under runs/ say, from the index. */
#pragma once

#include "store/workspace.h"

struct run_facts {
	int64_t elapsed_ms; /* negative if it was not measured */
	long long output_tokens;
	long long token_limit; /* or 0 */
	double cost_usd;       /* as its vendor reported it, or 0 */
	bool has_usage, estimated, partial;
	bool writes;
	bool judges; /* a reviewer or a panel's seat, and so no attempt at the task */
};

/* The texts after `id` may be NULL. */
struct run_summary {
	const char *id;
	const char *task; /* its id */
	const char *role, *model, *runtime;
	const char *outcome; /* NULL until it has ended */
	const char *failure; /* the provider's */
	const char *agent;
	struct run_facts facts;
};

typedef VEC(struct run_summary) run_summary_list;

/* Every run that launched an agent, oldest first. */
bool run_summaries(const struct workspace *ws, run_summary_list *runs, struct err *e);
bool run_succeeded(const struct run_summary *run);
