/* Judging a candidate. Nothing lands that has not passed here. */
#pragma once

#include "land/candidate.h"
#include "land/check.h"
#include "land/goalposts.h"

/* What a task is held to. It is fixed before any agent starts. */
struct standard {
	struct goalpost_rules rules;
	const char *task_check; /* the one among the checks that is the task's own, or NULL */
	int timeout_s;
	const char *approved; /* the commit of its branch that the owner has approved, or NULL */
};

enum verdict_kind {
	VERDICT_REJECTED,  /* the agent can put it right */
	VERDICT_UNCHECKED, /* there is no check to run */
	VERDICT_HELD,	   /* it passes, but needs the owner's approval */
	VERDICT_PASSED,
};

struct verdict {
	enum verdict_kind kind;
	const char *summary; /* one line, unless it passed */
	const char *advice;  /* for the agent, when it is rejected */
	const char *output;  /* of the check that failed, or NULL */
	const char *commit;  /* the one that was checked, and that would land */
	VEC(struct check_result) checks;
	strv build_files;
};

bool verify_candidate(const struct runner *runner, struct task *t, const struct standard *standard,
		      const struct candidate *c, struct verdict *verdict, struct err *e);
/* For a task that was only read: its checks must pass on trunk, and its criteria be attested. */
bool verify_reading(const struct runner *runner, struct task *t, const struct standard *standard,
		    const struct candidate *c, struct verdict *verdict, struct err *e);
/* Reads the task again, and lists the criteria that still need attesting, as "N (text)". */
bool criteria_unattested(const struct workspace *ws, struct task *t, const strv *checks, strv *open,
			 struct err *e);
extern const char criteria_advice[];
/* The check whose passing is all that a criterion asks, so that it needs no attesting; or NULL. */
const char *check_for_criterion(const strv *checks, const char *criterion);
