/* Which tasks can be started, and in what order. */
#pragma once

#include "store/task_finder.h"

/* Whether the task is one to schedule at all, and its dependencies are met. Ignores its status. */
bool task_can_start(struct task_finder *finder, const struct task *t);
/* By priority, then project, then seq. */
void tasks_sort_by_urgency(task_list *tasks);
