/* The files under data/, embedded at build time. */
#pragma once

#include "base/str.h"

struct asset {
	const char *path; /* relative to data/ */
	const char *text;
};

extern const struct asset asset_table[];

/* The text of data/<path>, or NULL. */
const char *asset_at(const char *path);
/* The text of data/<folder>/<name>.md, or NULL. */
const char *asset_get(const char *folder, const char *name);
/* The sorted names that asset_get knows in a folder. */
strv asset_names(struct arena *a, const char *folder);
