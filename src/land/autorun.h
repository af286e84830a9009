/*
 * The repository's files that this machine executes or obeys unasked, outside any sandbox: through
 * git's hooks and configuration, or because their folder is on PATH.
 */
#pragma once

#include "git/objects.h"

struct autorun {
	strv paths;    /* files and folders, from the repository's top */
	strv commands; /* shell text that git executes there */
	strv program_folders;
};

bool autorun_find(const struct repo *repo, struct autorun *found, struct err *e);
/* `scripts` are those that the commands reach. */
bool autorun_covers(const struct autorun *autorun, const strv *scripts,
		    const struct file_change *change);
