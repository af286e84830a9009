/* Reading all the checks that GitHub lists for a commit, among them runs that no longer count. */
#pragma once

#include "github/pulls.h"

#define ROLLUP_FIELDS                                                                              \
	"...on StatusContext{context state description} "                                          \
	"...on CheckRun{name databaseId status conclusion startedAt completedAt "                  \
	"checkSuite{databaseId status app{databaseId} workflowRun{event workflow{databaseId "      \
	"name}}}}"

/* Sets what `pull` holds of its checks, from nodes with those fields. */
void rollup_read(struct arena *a, const json_t *nodes, struct pull *pull);
