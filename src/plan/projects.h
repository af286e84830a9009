/* Creating projects, and changing their settings. */
#pragma once

#include "store/agent.h"
#include "store/project.h"

extern const char *const project_stage_names[];
extern const char *const landing_mode_names[];

/* Each is NULL when it is not set. */
struct landing_policy {
	const char *mode, *base;
};

/* All but the title are optional. */
struct project_draft {
	const char *title, *slug, *goal, *stage, *template, *verify, *setup, *notify;
	struct landing_policy landing;
	strv protected_globs;
	bool exists_ok;
};

/* Makes the document only, for a caller that has more to stage with it. */
bool project_compose(const struct workspace *ws, const struct actor *actor,
		     const struct project_draft *draft, struct project *p, struct err *e);
bool project_create(struct workspace *ws, const struct actor *actor,
		    const struct project_draft *draft, struct project *p, struct err *e);

/* For a task in a workspace with no project. Without a title, it is named after the folder. */
bool project_create_first(struct workspace *ws, const struct actor *actor, const char *title,
			  struct project *p, struct err *e);

struct landing_policy project_landing(const struct project *p);
/* The command that makes a clean checkout ready to use, or NULL. */
const char *project_setup(const struct project *p);

/* Whatever is not set stays as it is. */
struct project_settings {
	struct landing_policy landing;
	const char *verify, *setup, *notify;   /* an empty one is removed */
	strv protected_globs, required_checks; /* to add */
};

/* With nothing set it takes no lock, so a reader may call it. */
bool project_change(struct workspace *ws, struct project *p, const struct project_settings *wanted,
		    struct err *e);
