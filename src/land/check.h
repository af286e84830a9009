/* Running one check, and the evidence that it leaves on a task. */
#pragma once

#include "run/denials.h"
#include "sandbox/sandbox.h"

struct check {
	const char *command;
	int timeout_s;
	const char *phase; /* what progress calls it */
	const char *log;   /* a file for its whole output, or NULL */
};

struct check_result {
	const char *command;
	bool passed;
	struct sandbox_result exit;
	const char *digest;  /* of all that it printed */
	const char *excerpt; /* the start and the end of that */
	denial_list denials; /* what a failed one may have lacked */
};

/* Runs it confined, on a clean checkout of `commit`. Ctrl-C is an ERR_INTERRUPTED. */
bool check_commit(const struct runner *runner, const struct branch *trunk, const char *commit,
		  const struct check *check, struct check_result *result, struct err *e);
/* Runs the operator's own command where they stand, with their own access. */
bool check_here(const struct workspace *ws, const struct check *check, struct check_result *result,
		struct err *e);
/* "exit 2" or "timed out after 30m". */
const char *check_ending(struct arena *a, const struct check_result *result);

struct evidence {
	const struct check_result *result;
	const char *verifier, *branch, *commit, *tree;
	const struct check_result *before; /* the same check without the change, or NULL */
	strv build_files;
	const char *reviewer, *review_run; /* that approved `tree`, or NULL */
};

void evidence_add(struct task *t, const struct evidence *evidence);
