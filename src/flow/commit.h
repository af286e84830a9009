/* `commit`: in a person's checkout at once; for an agent in a run, when that run ends. */
#pragma once

#include "base/datum.h"
#include "run/runner.h"

struct commit_request {
	const char *message;
	struct task *task; /* NULL for that of the branch, if it has one */
	bool no_add, force;
	const char *cwd;
};

bool commit_work(struct runner *runner, struct commit_request *request, struct datum *result,
		 struct err *e);
