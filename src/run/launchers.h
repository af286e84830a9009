/* The repository's files that launches need, which an agent's change must not replace unseen. */
#pragma once

#include "store/workspace.h"

/*
 * Those that a runtime or an executor names, as globs from `top`. An executor's runs with the
 * operator's access. A runtime's, by its #! or as a link, decides what later runs are shown.
 */
strv launcher_scripts(const struct workspace *lasting, const char *top, struct arena *a);
/* Adds the file at an absolute `path`, both as it is spelt and where its links lead. */
void launcher_add_file(struct arena *a, const char *top, const char *path, strv *globs);
