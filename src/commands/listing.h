/* What the reports share: their scope, and naming tasks in a list that may mix projects. */
#pragma once

#include "commands/task_result.h"

#define LISTED_TASK "{#" TEXT_ONLY "qualify}{project}/{/}" TASK_NAME

/* NULL, which stands for all projects, when none was given. */
const char *slug_or_all(const struct project *project);
bool listing_spans_projects(const struct ctx *c, const struct project *project, bool *spans,
			    struct err *e);
/* With `qualify`, LISTED_TASK shows its project. Returns `row`. */
struct datum *describe_listed_task(const struct task_summary *t, bool qualify, struct datum *row);
