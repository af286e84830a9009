/* Finding tasks. A NULL project means all of them. */
#pragma once

#include "store/task.h"

#define TASK_IN(status) (1U << (status))
enum {
	TASK_UNFINISHED = TASK_IN(TASK_OPEN) | TASK_IN(TASK_ACTIVE) | TASK_IN(TASK_BLOCKED),
	TASK_ANY = TASK_UNFINISHED | TASK_IN(TASK_DONE),
};

typedef VEC(struct task_file) task_file_list;
typedef VEC(struct task) task_list;

/* By project, then seq. Reads folders only. A task that is in two is listed in the later. */
bool task_files(const struct workspace *ws, const char *project, task_file_list *files,
		struct err *e);
/* Loads the tasks whose TASK_IN bit is in `statuses`. A broken one is reported and left out. */
bool task_load_all(const struct workspace *ws, const char *project, unsigned statuses,
		   task_list *tasks, struct err *e);

/* Resolves many refs against one listing. */
struct task_finder {
	const struct workspace *ws;
	task_file_list files;
	VEC(struct task_key) keys; /* sorted */
	struct task *loaded;	   /* one per file */
	bool has_ids;		   /* ids cost a read of every file, so they wait until needed */
};

bool task_finder_open(const struct workspace *ws, struct task_finder *finder, struct err *e);
/* A match in `home`, which may be NULL, wins over matches in other projects. */
bool task_finder_find(struct task_finder *finder, const char *ref, const char *home,
		      const struct task_file **file, struct err *e);
/* Loads one of its files once. Later calls see the edits made to it since. */
bool task_finder_load(struct task_finder *finder, const struct task_file *file, struct task **t,
		      struct err *e);
/* Finds and loads one task. */
bool task_find(const struct workspace *ws, const char *ref, const char *home, struct task *t,
	       struct err *e);
/* Whether `ref`, as stored in a note or an event, could name this task. */
bool task_answers_to(const struct task *t, const char *ref);
