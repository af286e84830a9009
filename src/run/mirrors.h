/* Taking from a package manager's settings where to download, and leaving the logins behind. */
#pragma once

#include "base/str.h"

struct mirrors {
	const char *text; /* the file, cut down; empty if nothing is left */
	strv paths;	  /* the files and folders that it names */
};

/*
 * Keeps what matches `keys`, which are globs for "section.key". `name` ends in .xml, where keys are
 * elements; or else the text is TOML or INI.
 */
struct mirrors mirrors_filter(struct arena *a, const char *name, struct str text, const strv *keys);
/* `text` with no user, password or query in any URL. */
const char *mirrors_without_logins(struct arena *a, const char *text);
/* Whether settings seem to hold one. */
bool mirrors_hold_login(const char *text);
