/* Running the gh program. Only exchange.c includes this. */
#pragma once

#include "base/proc.h"
#include "github/gh.h"

/* Gets one reply: a status line, headers and a body. False ends gh. */
typedef bool reply_taker(void *context, struct str reply, struct err *e);

struct gh_call {
	const char *const *args;
	const char *input; /* or NULL */
	/* For --paginate: gets each reply but the last, which stays in the result. */
	reply_taker *take;
	void *context;
};

/* Fails as proc_run does. With `take`, the time limit is for each silence. */
bool gh_run(struct gh *gh, const struct gh_call *call, struct proc_result *r, struct err *e);
