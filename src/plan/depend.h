/* Dependencies between tasks, spelt ref[:FS|SS|FF|SF]. */
#pragma once

#include "git/repo.h"
#include "store/task_finder.h"

/* The spelling without its type. */
const char *depend_ref(struct arena *a, const char *spelling);
/* Resolves each spelling, its own project first, to the one that is stored: id[:TYPE]. */
bool depend_canonical(struct task_finder *finder, const char *project, const strv *spellings,
		      strv *canonical, struct err *e);
/* The task's edges as people spell them: [project/]NNN-slug[:TYPE]. */
strv depend_names(const struct workspace *ws, const struct task *t);
/* The task's own edges that `spellings` name. One without a type names every edge to its task. */
bool depend_select(struct task_finder *finder, const struct task *t, const strv *spellings,
		   strv *selected, struct err *e);
bool depend_would_cycle(struct task_finder *finder, const struct task *t, const char *spelling);
/* Removes, then adds. Refuses an unknown task, an edge to itself and a cycle, changing nothing. */
bool depend_edit(struct task_finder *finder, struct task *t, const strv *add, const strv *remove,
		 struct err *e);

struct blocker {
	const char *spelling;
	const struct task_file *on; /* NULL if it cannot be found, */
	const char *problem;	    /* and then why */
};

typedef VEC(struct blocker) blocker_list;

/* The dependencies that must be done first, and are not. */
blocker_list depend_blockers(struct task_finder *finder, const struct task *t);
/* Whether every dependency that must be done first is. One that cannot be found is reported. */
bool depend_is_met(struct task_finder *finder, const struct task *t);
/* For a task whose dependencies are met: refuses while trunk lacks the work of one. */
bool depend_require_landed(struct task_finder *finder, const struct repo *repo,
			   const struct task *t, struct err *e);
