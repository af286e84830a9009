/* All that can be told of a candidate without running a check. */
#pragma once

#include "land/candidate.h"
#include "land/goalposts.h"

#define NOTHING_CHANGED "nothing changed"

/* What a task is held to. It is fixed before any agent starts. */
struct standard {
	struct goalpost_rules rules;
	const char *task_check; /* the one among the checks that is the task's own, or NULL */
	int timeout_s;
	const char *approved; /* the commit of its branch that the owner has approved, or NULL */
	const char *attempt;  /* in a race, the branch whose agents' word counts; else NULL */

	/* For a landing at a person's word. */
	const char *pinned;   /* the only commit of its branch that may be judged, or NULL */
	bool keeps_history;   /* it lands as a merge, not as one commit */
	bool leaves_criteria; /* to that person, so they need no attesting */
	bool allows_unchecked;
};

enum verdict_kind {
	VERDICT_NONE,
	VERDICT_REJECTED,   /* the agent can put it right */
	VERDICT_UNCHECKED,  /* there is no check to run */
	VERDICT_HELD,	    /* it passes, but needs the owner's approval */
	VERDICT_UNREVIEWED, /* it passes, but the review that it needs gave no verdict */
	VERDICT_PASSED,
	VERDICT_WAITING, /* it passes, but trunk cannot be moved */
	VERDICT_LANDED,
	VERDICT_BROKEN, /* an error of dacli's own kept it from being judged */
};

struct verdict {
	enum verdict_kind kind;
	const char *summary; /* one line, unless it passed or landed */
	const char *advice;  /* for the agent, when it is rejected */
	const char *output;  /* of the check that failed, or NULL */
};

/* A task's branch, merged onto what trunk is or is about to be. */
struct entrant {
	struct task *task;
	const struct standard *standard;
	struct candidate candidate;
	struct operation *operation; /* these two as in its ticket */
	bool is_last_try;

	struct verdict objection; /* one that no check could overcome, or VERDICT_NONE */
	const char *commit;	  /* that would land; NULL with an objection */
	struct lease author;
	strv unattested;
	const char *reviewer;	    /* that has yet to approve this tree, or NULL */
	struct goalposts goalposts; /* without those that the owner has approved */
};

/* The caller fills in the members down to the blank line. */
bool screen(const struct runner *runner, struct entrant *entrant, struct err *e);
/* Reads the task again, and finds what is unattested. */
bool screen_criteria(const struct runner *runner, struct entrant *entrant, struct err *e);
/* Whether it will land if the checks pass. */
bool screen_is_clear(const struct entrant *entrant);
