/* Creating projects, and their landing policy. */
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
/* Stores those parts of `policy` that are set. */
bool project_set_landing(struct workspace *ws, struct project *p,
			 const struct landing_policy *policy, struct err *e);
/* The command that makes a clean checkout ready to use, or NULL. */
const char *project_setup(const struct project *p);
/* Stores one of its commands, or with an empty one removes it. */
bool project_set_command(struct workspace *ws, struct project *p, const char *key,
			 const char *command, struct err *e);
/* Adds to the globs whose change needs approval. */
bool project_protect(struct workspace *ws, struct project *p, const strv *globs, struct err *e);
