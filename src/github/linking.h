/* Linking a project to a repository. */
#pragma once

#include "github/outlet.h"

/* The owner/name in origin's URL. ERR_NOT_FOUND if there is no origin, or it is not on GitHub. */
bool repo_of_origin(const struct workspace *ws, const char **repo, struct err *e);
/*
 * Stores `wanted`, with exactly its consents, if GitHub agrees. Without a repository it takes the
 * project's, or else origin's. `o` is left describing the result.
 */
bool link_project(struct gh *gh, struct link wanted, struct outlet *o, struct err *e);
/* What keeps this login from mirroring tasks to the observed repository, or NULL. */
const char *repo_obstacle(const struct outlet *o);
