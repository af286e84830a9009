/* Dependencies between tasks, spelt ref[:FS|SS|FF|SF]. */
#pragma once

#include "store/task_finder.h"

/* Resolves each spelling, its own project first, to the one that is stored: id[:TYPE]. */
bool depend_canonical(struct task_finder *finder, const char *project, const strv *spellings,
		      strv *canonical, struct err *e);
/* Removes, then adds. Refuses an unknown task, an edge to itself and a cycle, changing nothing. */
bool depend_edit(struct task_finder *finder, struct task *t, const strv *add, const strv *remove,
		 struct err *e);
/* Whether every dependency that must be done first is. One that cannot be found is reported. */
bool depend_is_met(struct task_finder *finder, const struct task *t);
