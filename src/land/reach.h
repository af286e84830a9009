/*
 * What a check runs, as far as its command line says, following make targets and package scripts.
 * It does not look inside scripts: there, a helper cannot be told from the program under test.
 */
#pragma once

#include "base/err.h"
#include "base/str.h"

/* Yields NULL for a file that is not there. */
typedef bool file_reader(void *context, const char *path, const char **text, struct err *e);

/* One part of what a target that the check names stands for, such as a line of its recipe. */
struct step {
	const char *file;
	const char *text;
};

struct reach {
	strv scripts; /* paths or globs from the repository's top; not all need exist */
	VEC(struct step) steps;
};

bool reach_of_checks(struct arena *a, const strv *checks, file_reader *read, void *context,
		     struct reach *reach, struct err *e);
