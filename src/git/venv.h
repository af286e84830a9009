/* Python environments, whose scripts name the environment by its absolute path. */
#pragma once

#include <sys/stat.h>

#include "base/err.h"

/* If `original` is such a script, has its fresh `copy`, with status `st`, name the copied one. */
bool venv_redirect_script(const char *original, const char *copy, const struct stat *st,
			  struct err *e);
