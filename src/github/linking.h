/* Linking a project to a repository. */
#pragma once

#include "github/outlet.h"

/* Origin's repository, with no consent. ERR_NOT_FOUND if there is no origin on GitHub. */
bool link_of_origin(struct workspace *ws, struct link *link, struct err *e);

typedef VEC(struct link) link_vec;

/* Those of the projects, or else origin's. */
bool links_in_use(struct workspace *ws, link_vec *links, struct err *e);
/*
 * Stores `wanted`, with exactly its consents, if GitHub agrees. Without a repository it takes the
 * project's, or else origin's. The name may start with a host. `o` is left describing the result.
 */
bool link_project(struct gh *gh, struct link wanted, struct outlet *o, struct err *e);
/* What keeps this login from mirroring tasks to the observed repository, or NULL. */
const char *repo_obstacle(const struct outlet *o);
/* Whatever takes a link calls this before it asks. A clone's must be origin's, or have consent. */
bool link_turn_to(struct gh *gh, const struct link *link, struct err *e);
