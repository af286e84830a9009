/* Looking for what is wrong with a workspace, or with the way that its work is going. */
#pragma once

#include "store/workspace.h"

struct problem {
	const char *name, *detail;
	bool is_fixable; /* `doctor --fix` mends it, or else says why not */
};

typedef VEC(struct problem) problem_list;

void problem_add(struct arena *a, problem_list *problems, const char *name, const char *format, ...)
	PRINTF(4, 5);

bool checkup(const struct workspace *ws, problem_list *problems, struct err *e);
