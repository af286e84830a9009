/* Choosing the notes that bear on a task. */
#pragma once

#include "store/note_query.h"
#include "store/task_query.h"

/* What makes a note relevant, the strongest first. */
struct interest {
	const struct task *task;  /* it is about this */
	strv paths;		  /* it names one of these files, or one in these folders */
	const task_list *related; /* it is about one of these */
	strv words;		  /* it shares rare ones of these */
};

struct note_choice {
	/* A kind of note in the task's project; NULL for the lessons of other projects. */
	const char *kind;
	size_t limit;
	note_summary_list chosen; /* the most relevant first, then by severity and age */
	size_t answers; /* how many, at the start of `chosen`, answer the task's questions */
	size_t available;
};

/* `marked` gets every note with outside text that is in the task's project, or is for all. */
bool notes_choose(const struct workspace *ws, const struct interest *interest,
		  struct note_choice *choices, size_t count, note_summary_list *marked,
		  struct err *e);
