/* Running one check, and the evidence that it leaves on a task. */
#pragma once

#include "run/check_run.h"

/* Refuses Markdown's code span: sh would run its output, and pass a check that failed. */
bool check_is_plain(const char *command, struct err *e);
/* Runs it confined, on a clean checkout of `commit`. Ctrl-C is an ERR_INTERRUPTED. */
bool check_commit(const struct runner *runner, const struct branch *trunk, const char *commit,
		  const struct check *check, struct check_result *result, struct err *e);
/* Runs the operator's own command where they stand, with their own access. */
bool check_here(const struct workspace *ws, const struct check *check, struct check_result *result,
		struct err *e);

struct evidence {
	const struct check_result *result;
	const char *verifier, *branch, *commit, *tree;
	const struct check_result *before; /* the same check without the change, or NULL */
	strv build_files, removed_tests;
	const char *reviewer, *review_run; /* that approved `tree`, or NULL */
};

void evidence_add(struct task *t, const struct evidence *evidence);
/* As its latest record has them. */
strv evidence_removed_tests(const struct task *t);
/* Appends its records to an array, oldest first. */
void evidence_describe(const struct task *t, struct datum *records);
