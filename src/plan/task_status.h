/* Claiming and finishing tasks. A caller who may not change the task gets a proposal instead. */
#pragma once

#include "store/agent.h"
#include "store/task.h"

/* `*proposal` is the id of the pending event, or NULL if the task was changed at once. */
bool task_claim(struct workspace *ws, const struct actor *actor, struct task *t,
		const char **proposal, struct err *e);
bool task_finish(struct workspace *ws, const struct actor *actor, struct task *t,
		 bool allow_unverified, const char **proposal, struct err *e);

/* Edits of the loaded task, shared with sync. `suffix` ends the log line. */
void task_apply_claim(struct task *t, const char *claimant, const char *suffix);
void task_apply_completion(struct task *t, const char *finisher, const char *suffix);
/* A task that is done stays so, and only gets the line. */
void task_apply_block(struct task *t, const char *log_line);
/* A blocked task becomes open, and forgets what blocked it. Any other only gets the line. */
void task_apply_unblock(struct task *t, const char *log_line);
