/* The one way onto trunk: record the evidence, move trunk, close the task. */
#pragma once

#include "git/advance.h"
#include "land/verify.h"

struct landing {
	const struct runner *runner;
	struct task *task;
	const struct standard *standard;
	const char *trunk, *branch;
};

/*
 * Writes a passed verdict into the task, so that a landing cut short can be recognised later.
 * `before` is the task's own check without the change, or NULL.
 */
bool land_record(const struct landing *landing, const struct candidate *c,
		 const struct verdict *verdict, const struct check_result *before, struct err *e);
/* Moves trunk to the commit that was checked, unless trunk has moved or is obstructed. */
bool land_advance(const struct landing *landing, const struct candidate *c,
		  const struct verdict *verdict, struct advance *outcome, struct err *e);
/* The recorded commit, if trunk has it; else NULL. */
const char *land_find_landed(const struct landing *landing);
/* Closes the task, which the caller has loaded under `txn` and goes on to save. */
bool land_close(const struct landing *landing, struct txn *txn, struct err *e);
/* Closes a task that was only read, with the evidence of any check that passed on trunk. */
bool land_accept(const struct landing *landing, const struct candidate *c,
		 const struct verdict *verdict, struct err *e);
/* Deletes the task's branch, unless it has moved or someone has it checked out. */
void land_drop_branch(const struct landing *landing, const struct branch *branch);
