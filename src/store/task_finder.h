/* Resolving refs to tasks. */
#pragma once

#include <stdint.h>

#include "base/map.h"
#include "store/task_query.h"

/* Checks the folders once for many refs, so it suits one operation and should not outlive it. */
struct task_finder {
	const struct workspace *ws;
	struct map found; /* by path */
	uint64_t checked; /* the index's epoch when the folders were */
	bool saw_edits;
};

struct task_finder task_finder_for(const struct workspace *ws);
/*
 * A match in `home`, which may be NULL, wins over matches in other projects. The same task always
 * gives the same pointer. None is an ERR_NOT_FOUND, and several an ERR_FAILED.
 */
bool task_finder_find(struct task_finder *finder, const char *ref, const char *home,
		      const struct task_file **file, struct err *e);
/* The same for many refs at the cost of one. A ref that fails gets NULL, with no reason. */
struct task_lookup {
	const char *ref, *home;
	const struct task_file *file;
};

bool task_finder_find_all(struct task_finder *finder, struct task_lookup *lookups, size_t count,
			  struct err *e);
/* Loads a file that it found, once. Later calls see the edits made to the task since. */
bool task_finder_load(struct task_finder *finder, const struct task_file *file, struct task **t,
		      struct err *e);
/* NULL unless `ref`, which may be NULL, names one task that can be read. */
struct task *task_finder_get(struct task_finder *finder, const char *ref);

/* Finds and loads one task. */
bool task_find(const struct workspace *ws, const char *ref, const char *home, struct task *t,
	       struct err *e);
