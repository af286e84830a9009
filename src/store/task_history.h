/* What a task's log says has already been done to it, so that nothing is done twice. */
#pragma once

#include "base/map.h"
#include "store/task.h"

#define QUESTION_ASKED "blocked on question "
/* Ends that line if something other than a question was already in the way. */
#define ALREADY_BLOCKED " (already blocked)"
/* How the engine explains a block that an agent asked for, with a question or without. */
#define AGENT_STUCK "the agent cannot go on: "

/* Each map is a set of event ids. */
struct task_history {
	struct map applied;
	struct map asked;	 /* the questions that have blocked it */
	strv waiting;		 /* those of them that it has not seen closed */
	bool needs_only_answers; /* if it is blocked, nothing but questions is the cause */
};

struct task_history task_history(const struct task *t);
/* Older logs give only the start of a question's id. */
bool task_history_asked(const struct task_history *history, const char *question);
