/* The brief: what an agent needs to know to work on one task, the most important first. */
#pragma once

#include "store/lineage.h"
#include "store/project.h"
#include "store/task.h"
#include "team/role.h"

enum {
	BYTES_PER_TOKEN = 4
};

struct brief_section {
	const char *title;
	const char *content;
};

struct brief {
	VEC(struct brief_section) sections;
	strv omitted;
	const char *markdown;
	struct lineage lineage; /* of all that it shows, and of the tainted notes that it could */
};

/* `role` may be NULL. While over `budget` tokens (0: no limit), the last section is dropped. */
bool brief_build(const struct workspace *ws, const struct task *t, const struct role *role,
		 int budget, struct brief *brief, struct err *e);
