/* The tasks by where they stand, each column in the order in which one would read it. */
#pragma once

#include "plan/schedule.h"

enum board_column {
	BOARD_WAITING, /* open, and hindered or not to be worked on */
	BOARD_READY,
	BOARD_ACTIVE,
	BOARD_BLOCKED,
	BOARD_DONE, /* the last to be completed first */
	BOARD_COLUMNS,
};

extern const char *const board_column_names[];

struct card {
	const struct task_summary *task;
	bool critical;
};

typedef VEC(struct card) card_list;

struct board {
	card_list columns[BOARD_COLUMNS];
};

/* Of `project`, or of all. With `words`, only the tasks whose title or name has each of them. */
bool board_build(const struct workspace *ws, const char *project, const char *words,
		 struct board *board, struct err *e);
