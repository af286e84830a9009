/* `work`, `supervise` and `approve`: choosing the tasks that go through the engine. */
#pragma once

#include "flow/issue_work.h"
#include "flow/job.h"

struct work_request {
	const char *title;	/* of a task to file; or NULL */
	int issue;		/* on GitHub, to make a task of; or 0 */
	struct consent consent; /* to that issue's text */
	strv task_refs;		/* with none of these, the ready backlog */
	const char *project;	/* or NULL */
	int width;		/* the most agents at once; 0 for one */
	struct job_options options;
};

/*
 * The caller fills in the runner's workspace, caller and handler. Each task's ending is added to
 * `result`'s "tasks", even when this fails, which it does unless all of them got as far as asked.
 */
bool work(struct runner *runner, const struct work_request *request, struct datum *result,
	  struct err *e);
/* One task in the grant that the options give. Fails unless it ends done, with every box ticked. */
bool supervise(struct runner *runner, const struct task *t, struct job_options *options,
	       struct datum *result, struct err *e);
/* Approves the change that was held, exactly as it was shown, and goes on to land it. */
bool approve(struct runner *runner, struct task *t, const struct job_options *options,
	     struct datum *result, struct err *e);
