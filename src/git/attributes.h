/* Telling when the rules by which git writes a checkout's files have changed. */
#pragma once

#include "base/err.h"
#include "base/str.h"

/* One digest of the names and contents of every .gitattributes in the folder `tree`. */
bool attributes_digest(struct arena *a, const char *tree, const char **sum, struct err *e);
