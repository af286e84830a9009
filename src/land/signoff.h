/* The independent review that a task may require, and the approval of one tree that meets it. */
#pragma once

#include "land/screen.h"
#include "run/attempts.h"

struct signoff {
	const char *tree, *reviewer, *run;
};

/*
 * Has the entrant's tree reviewed. The verdict is VERDICT_PASSED with a sign-off, VERDICT_REJECTED
 * or VERDICT_UNREVIEWED. What it took is added to `cost`, even if this fails.
 */
typedef bool review_hook(const struct runner *runner, const struct launch_options *author,
			 const struct entrant *entrant, struct run_cost *cost,
			 struct signoff *signoff, struct verdict *verdict, struct err *e);

/* All NULL unless the task holds one for exactly that tree. */
struct signoff signoff_of(const struct task *t, const char *tree);
bool signoff_record(struct workspace *ws, struct task *t, const struct signoff *signoff,
		    struct err *e);
/* Edits the loaded task to require `reviewer`, or no review if that is NULL. */
void signoff_require(struct task *t, const char *reviewer, const struct actor *by);
