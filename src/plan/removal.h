/* Removing tasks and projects. Nothing goes while it is worked on, or while others lean on it. */
#pragma once

#include "store/agent.h"
#include "store/task.h"

/* One that has a history needs `force`. */
bool task_remove(struct workspace *ws, const struct actor *actor, struct task *t, bool force,
		 struct err *e);
/* `*tasks` is how many it held. */
bool project_remove(struct workspace *ws, const char *slug, bool force, size_t *tasks,
		    struct err *e);

/* The files and links at any depth of a folder under .dacli. No link is followed. */
bool folder_files(const struct workspace *ws, const char *folder, strv *paths, struct err *e);

typedef VEC(struct task_file) task_file_list;
typedef bool task_test(const void *context, const struct task_file *file);

/* Adds the other tasks that refer to one which `is_meant`, once for each ref. */
bool tasks_leaning_on(const struct workspace *ws, task_test *is_meant, const void *context,
		      task_file_list *dependants, struct err *e);
