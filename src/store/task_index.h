/* What the queries on tasks share: their table, and how it is kept true. */
#pragma once

#include "store/index.h"
#include "store/task_query.h"

/*
 * In a query on `task`: whether a later folder holds the same id. `twinned` marks the rows whose id
 * another has ever had, which spares the rest a search.
 */
#define SHADOWED                                                                                   \
	"(CASE WHEN twinned THEN EXISTS(SELECT 1 FROM task later WHERE later.id=task.id "          \
	"AND later.project=task.project AND later.status>task.status) ELSE 0 END)"

struct index *task_index(const struct workspace *ws);
/* The status folders of `project`, or of all. Edits are seen where the TASK_IN bit is given. */
void task_shelves_refresh(struct index *ix, const struct workspace *ws, const char *project,
			  unsigned edits_in);
/* Fills in all but the project, the status and `shadowed`, from the column `fields`. */
void task_summary_unpack(struct arena *a, struct str packed, struct task_summary *summary);
