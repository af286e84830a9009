/* What a task's log says has already been done to it, so that nothing is done twice. */
#pragma once

#include "base/map.h"
#include "store/task.h"

#define QUESTION_ASKED "blocked on question "

/* Each map is a set of event ids. */
struct task_history {
	struct map applied;
	struct map asked; /* the questions that have blocked it */
	strv waiting;	  /* those of them that it has not seen closed */
};

struct task_history task_history(const struct task *t);
/* Older logs give only the start of a question's id. */
bool task_history_asked(const struct task_history *history, const char *question);
