/* Which of a task's criteria a check proves, and which need someone's word. */
#pragma once

#include "store/task.h"

/* The check whose passing is all that a criterion asks, so that it needs no attesting; or NULL. */
const char *check_for_criterion(const strv *checks, const char *criterion);
/* The owner needs a passing command to tick such a one. */
bool criterion_quotes_command(const char *criterion);
/* Reads the task again, and lists the criteria that still need attesting, as "N (text)". */
bool criteria_unattested(const struct workspace *ws, struct task *t, const char *attempt,
			 const strv *checks, strv *open, struct err *e);
extern const char criteria_advice[];
