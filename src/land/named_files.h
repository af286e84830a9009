/* The files on this machine that a shell command names, as its program or as arguments. */
#pragma once

#include "base/str.h"

/* Absolute, and only those that exist. `dir` stands for "." and for any variable but HOME. */
strv files_named(struct arena *a, const char *line, const char *dir);
