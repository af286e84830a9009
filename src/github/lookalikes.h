/* Finding the tasks whose titles are like an issue's, without comparing every pair. */
#pragma once

#include "base/map.h"
#include "store/task.h"

/* Set the map's arena, and zero the rest. */
struct lookalikes {
	struct map by_stem;
	size_t count, searches;
};

typedef VEC(struct task *) task_pointers;

void lookalikes_add(struct lookalikes *l, struct task *t);
/* Those with that title or a near duplicate of it, in the order in which they were added. */
task_pointers lookalikes_of(struct lookalikes *l, struct arena *a, const char *title);
