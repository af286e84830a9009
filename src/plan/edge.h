/* The spelling of a dependency: ref[:FS|SS|FF|SF]. */
#pragma once

#include "store/task.h"

/* Which end of the earlier task, then which end of the later one: finish or start. */
enum edge_type {
	EDGE_FS,
	EDGE_SS,
	EDGE_FF,
	EDGE_SF,
};

extern const char *const edge_type_names[];

bool edge_parse(struct arena *a, const char *spelling, const char **ref, enum edge_type *type,
		struct err *e);
/* Whether it keeps the later task from starting. `on` is NULL if it names no one task. */
bool edge_hinders(enum edge_type type, const struct task_file *on);
