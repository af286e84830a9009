/* Starting with dacli: on a codebase that exists, or on one that does not yet. */
#pragma once

#include "plan/projects.h"
#include "plan/setup.h"
#include "store/task_query.h"

/* What either of them made. */
struct onboarded {
	struct project project;
	task_list tasks;
	const char *stack,
		*workflow; /* for a new project; the workflow is NULL unless it was written */
};

struct adoption {
	struct setup setup;
	const char *project, *goal; /* both optional */
	bool file_markers, ask_for_roles;
};

/* May be repeated: it rewrites the codebase map, and files no task twice. */
bool onboard_existing(struct workspace *ws, const struct actor *actor,
		      const struct adoption *adoption, struct onboarded *result, struct err *e);

extern const char *const stack_choices[];

struct venture {
	struct setup setup;
	struct project_draft project;
	const char *stack; /* NULL or "auto" to tell from the folder, or else from PATH */
	strv out_of_scope, success;
	bool no_ci;
};

bool onboard_new(struct workspace *ws, const struct actor *actor, const struct venture *venture,
		 struct onboarded *result, struct err *e);
