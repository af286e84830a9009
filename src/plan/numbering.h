/* Task numbers. None is given out twice, even if its task was removed or is on another branch. */
#pragma once

#include "store/workspace.h"

/* The caller holds the workspace's lock. */
bool task_next_seq(const struct workspace *ws, const char *project, int *seq, struct err *e);
