/*
 * A place for one worker: the command that starts it and, where the executor lists hosts, a slot on
 * one of them. A slot is a kernel lock, so a crash frees it.
 */
#pragma once

#include "run/executor.h"

struct placement {
	struct job_order order;
	strv argv; /* empty while every slot is taken */
	strv env;
	int slot, head_of_line;
};

struct placement placement_for(const char *job, int limit_s);
/*
 * Never blocks, since no call waits for the first of several locks: while argv is empty, ask again.
 * Prefers the host with the fewest runs, and avoids one that has just failed.
 */
bool executor_place(const struct workspace *ws, const struct executor *x, struct placement *p,
		    struct err *e);
/* It can then be placed again. `failed`: the host could not be reached, or was lost. */
void placement_release(const struct workspace *ws, struct placement *p, bool failed);
