/* A task's `command:` is a verb, such as review, that each runtime maps to a slash command. */
#pragma once

#include "run/launch.h"

/* NULL if there is none for this launch. */
const char *verb_of(const struct launch *launch, const struct task *t);
/* Refuses a reader any slash command that its runtime does not declare to be read-only. */
bool verb_permit(const struct launch *launch, const struct task *t, struct err *e);
/* What the prompt starts with; "" for nothing. */
const char *verb_prefix(const struct launch *launch, const struct task *t);
/* Adds the command to argv where it follows a flag, and announces a verb that has no command. */
void verb_deliver(const struct workspace *ws, const struct launch *launch, const char *verb,
		  strv *argv);
