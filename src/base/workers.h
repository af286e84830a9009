/* Sharing out system calls among the cores. No thread outlives the call. */
#pragma once

#include <stddef.h>

enum {
	MAX_WORKERS = 4
};

struct workload {
	size_t count;
	size_t per_thread; /* fewer items do not repay the start of one */
	/* `worker` is below MAX_WORKERS, and is the same for no two calls at a time. */
	void (*handle)(void *context, size_t item, size_t worker);
	void *context;
};

void workers_run(const struct workload *load);
