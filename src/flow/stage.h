/* How far the engine has brought a task. Stored in the task, so that any later run resumes. */
#pragma once

#include "store/task.h"

enum work_stage {
	STAGE_NONE,
	STAGE_RUNNING,	 /* an agent has not finished with it */
	STAGE_CHECKING,	 /* its branch is ready to be judged */
	STAGE_UNCHECKED, /* there is no check to judge it by */
	STAGE_HELD,	 /* it needs the owner's approval */
	STAGE_VERIFIED,	 /* it passed, and was not to be landed */
	STAGE_WAITING,	 /* it passed, and the operator's work is in the way */
	STAGE_IN_REVIEW, /* it passed, and its pull request is open */
	STAGE_FAILED,	 /* it is blocked, because its branch was turned away */
};

enum work_stage stage_of(const struct task *t);
/* NULL for STAGE_NONE. */
const char *stage_name(enum work_stage stage);
void stage_set(struct task *t, enum work_stage stage);
/* Whether a plain `dacli work` should pick it up again. The others wait for a person's word. */
bool stage_resumes_unasked(enum work_stage stage);
/* Whether the branch holds a change that needs nothing more from an agent. */
bool stage_is_finished(enum work_stage stage);

/* How a task's log says that the engine put it back to open. */
#define STAGE_STOPPED_ENTRY "stopped"
/* Why it did, if that is the log's last word and was not the user's own interrupt; or NULL. */
const char *stage_stopped_by(const struct task *t);

/* The turns that a task has had, or with the branch of an attempt at it, those of that attempt. */
int turns_stored(const struct task *t, const char *attempt);
void turns_store(struct task *t, const char *attempt, int turns);
