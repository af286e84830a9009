/* The ways in which a task can be named. */
#pragma once

#include "store/task.h"

/* A ref in a form that compares with strcmp: "7" and "007" are both "#7", and a ULID gets "t-". */
struct task_key {
	const char *project; /* NULL unless the ref starts with "<project>/" */
	const char *text;
};

struct task_key task_key_of(struct arena *a, const char *ref);

enum {
	TASK_KEY_COUNT = 4
};

/* Fills in the key of each of a task's names. */
void task_keys(struct arena *a, const struct task_file *file, const char *id,
	       const char *keys[TASK_KEY_COUNT]);
/* Whether `ref`, as stored in a note or an event, could name this task. */
bool task_answers_to(const struct task *t, const char *ref);
