/* Bringing skills from elsewhere into the library. */
#pragma once

#include "store/workspace.h"

/*
 * Takes the skill that `dir` is, or else those in it or in its skills/ folder. Each arrives whole
 * or not at all. One that cannot does not stop the others, but makes the call fail.
 */
bool skill_import(struct workspace *ws, const char *dir, strv *imported, struct err *e);
/* The same for a repository on GitHub, given as owner/repo. A dry run downloads nothing. */
bool skill_fetch(struct workspace *ws, const char *source, strv *imported, struct err *e);
