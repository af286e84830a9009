/* Refreshing an index whose documents lie in a few folders of each project. */
#pragma once

#include "store/index.h"

typedef const char *folder_namer(struct arena *a, const char *project, const char *part);

/* For `project`, or for all. Edits are seen in each part whose bit is set in `edits_in`. */
void project_shelves_refresh(struct index *ix, const struct workspace *ws, const char *project,
			     const char *const *parts, folder_namer *folder_of, unsigned edits_in);
