/* What adopting a codebase and starting one share. */
#pragma once

#include "plan/onboard.h"
#include "plan/task_create.h"

/* Makes the workspace if there is none, and begins the transaction that holds all the rest. */
bool onboard_begin(struct workspace *ws, const struct setup *setup, struct txn *txn, struct err *e);
/* Stages one more task of result->project. */
bool onboard_file(struct txn *txn, const struct actor *actor, const struct task_draft *draft,
		  struct onboarded *result, struct err *e);
/* Replaces the text of a section, or adds the section. */
void onboard_set_section(struct doc *d, const char *section, const char *text);
