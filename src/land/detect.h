/* Recognising a project's usual test command. */
#pragma once

#include "git/repo.h"

/* Looks at the top of `commit`. *command is NULL if nothing is recognised. */
bool detect_check(const struct repo *repo, const char *commit, const char **command, struct err *e);
