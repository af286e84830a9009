/* Moving a task from one status to another. */
#pragma once

#include "store/agent.h"
#include "store/task.h"

/* A caller who may not change the task proposes: `*proposal` is that event's id, or else NULL. */
bool task_claim(struct workspace *ws, const struct actor *actor, struct task *t,
		const char **proposal, struct err *e);
/* `by` is the task that is in the way. It and `why` may be NULL. */
bool task_block(struct workspace *ws, const struct actor *actor, struct task *t,
		const struct task *by, const char *why, const char **proposal, struct err *e);

/* For the owner and root. Unblocking keeps all progress; reopening starts the task afresh. */
bool task_unblock(struct workspace *ws, const struct actor *actor, struct task *t, const char *why,
		  struct err *e);
bool task_reopen(struct workspace *ws, const struct actor *actor, struct task *t,
		 const char *reason, struct err *e);

/* For new criteria: whoever said that the task is done spoke only of those that they saw. */
bool task_void_done(struct txn *txn, const struct actor *actor, const struct task *t,
		    struct err *e);
/* Dismisses all that one agent has attested, or with NULL that any has. */
bool task_void_word_of(struct txn *txn, const struct actor *actor, const struct task *t,
		       const char *agent, const char *reason, struct err *e);

/* Edits of the loaded task, shared with sync. `suffix` ends the log line. */
void task_apply_claim(struct task *t, const char *claimant, const char *suffix);
void task_apply_completion(struct task *t, const char *finisher, const char *suffix);
/* A task that is done stays so, and only gets the line. */
/* `by`, the task that it waits for, may be NULL. */
void task_apply_block(struct task *t, const struct task *by, const char *log_line);
/* A blocked task becomes open, and forgets what blocked it. Any other only gets the line. */
void task_apply_unblock(struct task *t, const char *log_line);
