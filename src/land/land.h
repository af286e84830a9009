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

/* Writes into each task how its chain passed, so that a landing cut short can be recognised. */
bool land_record(const struct verifier *v, struct chain chain, struct err *e);
/* Moves trunk to the commit that was checked, unless trunk has moved or is obstructed. */
bool land_advance(const struct runner *runner, struct chain chain, struct advance *outcome,
		  struct err *e);
/* The recorded commit, if trunk has it; else NULL. */
const char *land_find_landed(const struct landing *landing);
/* The short id under which its log says that it landed, unless it was reopened since; or NULL. */
const char *land_logged_commit(const struct task *t);
/* Closes the task, which the caller has loaded under `txn` and goes on to save. */
bool land_close(const struct landing *landing, struct txn *txn, struct err *e);
/* Closes a task that was only read, with the evidence of any check that passed on trunk. */
bool land_accept(const struct landing *landing, const struct verifier *v, struct entrant *entrant,
		 struct err *e);
/* Deletes the task's branch, unless it has moved or someone has it checked out. */
void land_drop_branch(const struct landing *landing, const struct branch *branch);

/* The parts of closing, for a caller that has loaded the task and decides on its status itself. */
bool land_take_attestations(const struct landing *landing, struct txn *txn, struct err *e);
void land_note_reading(const struct verifier *v, const struct entrant *entrant);
void land_note_landed(const struct landing *landing);
